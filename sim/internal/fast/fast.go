// Package fast is the default engine.
package fast

import (
	"context"
	"errors"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/engine"
)

// New makes the plan for a run of so many trials in all.
func New(ctx context.Context, p *ir.Program, trials, maxSteps int64) (engine.Plan, error) {
	return nil, errors.New("the fast engine is not built yet")
}
