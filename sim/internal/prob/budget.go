package prob

import "context"

// A Budget is counted work. It stands in for a clock, so that what gets built
// never depends on the machine. A unit is about one multiplication and addition
// of probabilities, some ten nanoseconds.
type Budget struct {
	Left int64
	ctx  context.Context
	due  int64 // work until the next look at the context
}

// NewBudget returns a budget that also runs out when the context is done.
func NewBudget(ctx context.Context, units int64) *Budget { return &Budget{Left: units, ctx: ctx} }

// Spend pays for work about to be done. If there is not enough it takes nothing
// and returns false.
func (b *Budget) Spend(units int64) bool {
	if units > b.Left {
		return false
	}
	if b.due -= units; b.due < 0 {
		if b.ctx.Err() != nil {
			return false
		}
		b.due = 1 << 16
	}
	b.Left -= units
	return true
}

// Within runs f with at most so many of the units left.
func (b *Budget) Within(units int64, f func()) {
	kept := max(0, b.Left-units)
	b.Left -= kept
	f()
	b.Left += kept
}
