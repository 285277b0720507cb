package prob

import (
	"cmp"
	"math"
	"slices"
)

// A Line is a distribution over whole numbers.
type Line struct {
	Points []Point // ascending, and distinct
	Rest   P       // as in Dist
}

// A Point is a number and its probability.
type Point struct {
	Value int64
	P     P
}

// Negligible is where the tail of an explosion is cut, and moved to Rest. It is
// far enough under the exact engine's 10⁻¹⁵ to be met a billion times in a trial.
var Negligible = About(1e-28)

// NewLine sorts and merges points, which it takes over.
func NewLine(points []Point, rest P) Line {
	slices.SortStableFunc(points, func(a, b Point) int { return cmp.Compare(a.Value, b.Value) })
	merged := points[:0]
	for _, point := range points {
		if last := len(merged) - 1; last >= 0 && merged[last].Value == point.Value {
			merged[last].P = merged[last].P.Add(point.P)
		} else {
			merged = append(merged, point)
		}
	}
	return Line{merged, rest}
}

// Total is the probability of all the points.
func (l Line) Total() (total P) {
	for _, point := range l.Points {
		total = total.Add(point.P)
	}
	return total
}

// Dist returns the line as rows of one word.
func (l Line) Dist() *Dist {
	d := &Dist{Rest: l.Rest}
	for _, point := range l.Points {
		d.Add([]int64{point.Value}, point.P)
	}
	return d
}

// Plus returns the distribution of the sum of two independent numbers. It fails
// if the budget runs out or the sum might overflow.
func (l Line) Plus(m Line, budget *Budget) (Line, bool) {
	pairs := int64(len(l.Points)) * int64(len(m.Points))
	if pairs == 0 {
		return Line{}, true
	}
	if !l.modest() || !m.modest() || !budget.Spend(pairs) {
		return Line{}, false
	}
	rest := l.Rest.Add(m.Rest.Mul(l.Total()))
	low := l.Points[0].Value + m.Points[0].Value
	span := l.Points[len(l.Points)-1].Value + m.Points[len(m.Points)-1].Value - low
	if span >= 2*pairs {
		return l.sparsePlus(m, rest, budget)
	}
	if span > maxPoints {
		return Line{}, false
	}
	sums := make([]Point, span+1)
	for _, a := range l.Points {
		for _, b := range m.Points {
			sum := &sums[a.Value+b.Value-low]
			sum.Value, sum.P = a.Value+b.Value, sum.P.Add(a.P.Mul(b.P))
		}
	}
	kept, endless := sums[:0], !rest.IsZero()
	for _, sum := range sums {
		if endless && sum.P.Less(Negligible) {
			rest = rest.Add(sum.P)
		} else if !sum.P.IsZero() {
			kept = append(kept, sum)
		}
	}
	return Line{kept, rest}, true
}

// maxPoints bounds the memory of one sum.
const maxPoints = 1 << 21

func (l Line) sparsePlus(m Line, rest P, budget *Budget) (Line, bool) {
	const sorting = 16
	pairs := len(l.Points) * len(m.Points)
	if pairs > maxPoints || !budget.Spend(sorting*int64(pairs)) {
		return Line{}, false
	}
	sums := make([]Point, 0, pairs)
	for _, a := range l.Points {
		for _, b := range m.Points {
			sums = append(sums, Point{a.Value + b.Value, a.P.Mul(b.P)})
		}
	}
	return NewLine(sums, rest), true
}

func (l Line) modest() bool {
	return l.Points[0].Value > math.MinInt64/4 && l.Points[len(l.Points)-1].Value < math.MaxInt64/4
}

// Sums gives the totals of any number of independent copies of one Line. It
// keeps them, as a pool that shrinks or grows asks for one size after another.
type Sums struct {
	one    Line
	counts []int64 // ascending
	totals []Line
}

// NewSums returns the sums of a line.
func NewSums(one Line) *Sums {
	return &Sums{one, []int64{0}, []Line{{Points: []Point{{0, One}}}}}
}

// Of returns the total of n copies.
func (s *Sums) Of(n int64, budget *Budget) (Line, bool) {
	at, found := slices.BinarySearch(s.counts, n)
	if found {
		return s.totals[at], true
	}
	have, total := s.counts[at-1], s.totals[at-1]
	// Each copy widens the total by at least this much, so a hopeless sum is refused at once.
	width := int64(len(s.one.Points) - 1)
	if s.one.Rest.IsZero() && width > 0 && n-have > budget.Left/width/width/(n/2+have/2+1) {
		return Line{}, false
	}
	for ; have < n; have++ {
		var ok bool
		if total, ok = total.Plus(s.one, budget); !ok {
			return Line{}, false
		}
	}
	s.counts, s.totals = slices.Insert(s.counts, at, n), slices.Insert(s.totals, at, total)
	return total, true
}
