//go:build linux || darwin

package reports_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tableodds/tableodds/reports"
)

// A limit on the size of files fails a write part of the way through, as a full disk does. It holds for
// the whole process, so the test runs in one of its own.
func TestAFullDiskLeavesTheEarlierReport(t *testing.T) {
	const inChild = "TABLEODDS_TEST_FULL_DISK"
	if os.Getenv(inChild) == "" {
		child := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), inChild+"=1")
		if out, err := child.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	dir, before := report(t, run(t, "2d6", exactly), reports.FolderOptions{})
	next := run(t, leader, simulated)
	_, whole := report(t, next, reports.FolderOptions{})

	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	within := func(size int, write func() error) {
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(size), Max: usual.Max}))
		err := write()
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
		if !errors.Is(err, syscall.EFBIG) || !strings.HasPrefix(err.Error(), "cannot write "+dir) || strings.Contains(err.Error(), "tmp-") {
			t.Errorf("with room for %d bytes: got %v", size, err)
		}
		sameFiles(t, readFolder(t, dir), before)
	}
	for _, contents := range whole {
		within(len(contents)-1, func() error { return reports.WriteFolder(t.Context(), dir, next, reports.FolderOptions{}) })
	}
	within(100, func() error {
		return reports.Results(next).WriteFile(t.Context(), filepath.Join(dir, "results.json"), reports.Options{})
	})
}
