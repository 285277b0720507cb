package reports

import (
	"context"
	"errors"
	"io"

	"github.com/tableodds/tableodds/reports/internal/doc"
	"github.com/tableodds/tableodds/sim"
)

var errPending = errors.New("not built yet")

func drawResults(w io.Writer, r *sim.Results, o Options) error { return errPending }

func drawGrid(w io.Writer, g *sim.Grid, o Options) error { return errPending }

func drawComparison(w io.Writer, c *sim.Comparison, o Options) error { return errPending }

func drawSensitivity(w io.Writer, s *sim.Sensitivity, o Options) error { return errPending }

func drawTuning(w io.Writer, t *sim.Tuning, o Options) error { return errPending }

func drawLeague(w io.Writer, l *sim.League, o Options) error { return errPending }

func writeWorkbook(w io.Writer, d *doc.Document) error { return errPending }

func writeBooklet(ctx context.Context, w io.Writer, d *doc.Document, warn func(string)) error {
	return errPending
}
