// Package browsertest starts the browser in which the report and the workbench are tested.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// Start starts headless Chromium, or skips the test if there is none.
func Start(t *testing.T) context.Context {
	t.Helper()
	path := os.Getenv("TABLEODDS_BROWSER")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		if path == "" {
			path, _ = exec.LookPath(name)
		}
	}
	if path == "" {
		const advice = "no browser: put chromium on PATH, or name one in TABLEODDS_BROWSER"
		if os.Getenv("TABLEODDS_REQUIRE_BROWSER") == "1" {
			t.Fatal(advice)
		}
		fmt.Println("skipping the browser tests;", advice)
		t.Skip(advice)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.StartTimeout(time.Minute),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium does not start as root without it
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	browser, stop := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		chromedp.Cancel(browser)
		stop()
		stopAllocator()
	})
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}
