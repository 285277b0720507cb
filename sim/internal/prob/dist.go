package prob

import (
	"math"

	"github.com/tableodds/tableodds/sim/internal/words"
)

// A Dist is a distribution over distinct rows of words. The zero value is empty.
type Dist struct {
	rows words.Table
	Odds []P
	Rest P // the tail of an endless explosion, which has no rows
}

// Add adds to the probability of a row.
func (d *Dist) Add(row []int64, p P) {
	if p.IsZero() {
		return
	}
	if i, added := d.rows.Add(row); added {
		d.Odds = append(d.Odds, p)
	} else {
		d.Odds[i] = d.Odds[i].Add(p)
	}
}

// Row returns the row whose probability is Odds[i].
func (d *Dist) Row(i int) []int64 { return d.rows.At(i) }

// Bytes is the memory in use.
func (d *Dist) Bytes() int64 { return 160 + d.rows.Bytes() + 24*int64(cap(d.Odds)) }

// Drawable reports whether Cuts gives every row's odds to 2⁻⁵⁰: half of that is
// allowed for the rounding so far, and half for the cuts.
func (d *Dist) Drawable() bool {
	for _, p := range d.Odds {
		if p.slack > 1<<13 {
			return false
		}
	}
	return d.Rest.IsZero() && len(d.Odds) <= 1<<13
}

// Cuts divides the 2⁶⁴ words among the rows: row i has those from Cuts[i] up to
// Cuts[i+1], and the last row has the rest.
func (d *Dist) Cuts() []uint64 {
	cuts := make([]uint64, len(d.Odds))
	for i, p := range d.Odds[:len(d.Odds)-1] {
		share := uint64(math.MaxUint64)
		if p.exponent <= 0 {
			share = p.mantissa >> uint(-p.exponent)
		}
		cuts[i+1] = cuts[i] + min(share, math.MaxUint64-cuts[i])
	}
	return cuts
}
