package reports_test

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/tableodds/tableodds/reports"
	"github.com/tableodds/tableodds/reports/internal/browsertest"
)

func evaluate[T any](t *testing.T, ctx context.Context, script string) T {
	t.Helper()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](script))
	must(t, err)
	return value
}

func TestTheReportInABrowser(t *testing.T) {
	ctx, cancel := context.WithTimeout(browsertest.Start(t), 2*time.Minute)
	defer cancel()
	dir, _ := report(t, sampler(t), reports.FolderOptions{})
	page := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(dir, "index.html")), "/")}
	must(t, chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800), chromedp.Navigate(page.String())))

	search := func(words string) []string {
		return evaluate[[]string](t, ctx, `search.value = `+strconv.Quote(words)+`; search.dispatchEvent(new Event("input"));
			[...document.querySelectorAll(".entry")].filter(e => e.checkVisibility()).map(e => e.id)`)
	}
	all := search("")
	if got := search("DED TÉST"); !slices.Equal(got, []string{"dedication-ded_test"}) {
		t.Errorf("the search found %v", got)
	}
	if got := search("no such rule anywhere"); len(got) > 0 || !strings.HasPrefix(evaluate[string](t, ctx, "found.innerText"), "No matches") {
		t.Errorf("the search found %v", got)
	}
	if got := search(""); len(got) < 5 || !slices.Equal(got, all) {
		t.Errorf("an empty search shows %v, want %v", got, all)
	}

	must(t, chromedp.Do(ctx, chromedp.EmulateViewport(360, 740), chromedp.Navigate(page.String())))
	overflowing := evaluate[[]string](t, ctx, `[...document.querySelectorAll(".entry, .panel")].filter(e => {
		e.style.contentVisibility = "visible";
		return e.getBoundingClientRect().left + e.scrollWidth > document.documentElement.clientWidth;
	}).map(e => e.closest("section").id)`)
	if len(overflowing) > 0 {
		t.Errorf("too wide for a phone: %v", overflowing)
	}
	if evaluate[bool](t, ctx, "contents.open") {
		t.Error("on a phone, the contents cover the page")
	}
}
