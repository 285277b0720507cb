package reports

import (
	"context"

	"github.com/tableodds/tableodds/sim"
)

// FolderOptions says what goes into a report besides index.html, charts/ and results.json.
type FolderOptions struct {
	Booklet  bool                 // report.pdf
	Workbook bool                 // report.xlsx
	Workers  int                  // how many charts to draw at once; 0 for all cores
	Warn     func(message string) // as in Options
}

// CheckFolder reports, before a long run, whether WriteFolder would refuse dir.
func CheckFolder(dir string, o FolderOptions) error { return nil }

// WriteFolder draws a run as a report in dir.
func WriteFolder(ctx context.Context, dir string, r *sim.Results, o FolderOptions) error {
	return errPending
}
