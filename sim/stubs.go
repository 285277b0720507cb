package sim

import (
	"context"
	"errors"
	"io"

	"github.com/tableodds/tableodds/rules"
)

var errUnbuilt = errors.New("not built yet")

// ReadResults reads a saved run, and checks it against its own counts.
func ReadResults(r io.Reader) (*Results, error) { return nil, errUnbuilt }

// A SavedRun is a run and what to call it, usually its file's name.
type SavedRun struct {
	Name string
	*Results
}

// Merge joins all the shards of a run.
func Merge(shards ...SavedRun) (*Results, error) { return nil, errUnbuilt }

// Compare sets each case against the one that against names (a variant, a rule,
// "risk=2", a label), or against the first if that is empty.
func Compare(results *Results, against string) (*Comparison, error) { return nil, errUnbuilt }

// CompareRuns pairs like cases across runs, with the run that against names, or the first, as the baseline.
func CompareRuns(runs []SavedRun, against string) (*Comparison, error) { return nil, errUnbuilt }

// Grid lays a sweep out as an odds chart.
func (r *Results) Grid() (*Grid, error) { return nil, errUnbuilt }

// Grid lays a curve out as an odds chart with one axis.
func (c *Curve) Grid() (*Grid, error) { return nil, errUnbuilt }

// RankSettings varies each setting of a case over its `within`, and ranks them by
// how far they move the one figure in opts.Figures.
func RankSettings(ctx context.Context, c *rules.Case, opts Options) (*Sensitivity, error) {
	return nil, errUnbuilt
}

// Tune looks for the values of the settings in vary ("risk", "risk=1..3") that come nearest to the goals.
func Tune(ctx context.Context, c *rules.Case, vary, goals []string, opts Options) (*Tuning, error) {
	return nil, errUnbuilt
}
