package pool

import (
	"github.com/tableodds/tableodds/sim/internal/prob"
)

// A Calculator works out the distributions of pools, and remembers them. The zero
// value is ready to use.
type Calculator struct {
	Bytes int64 // the memory held
	sums  map[Die]*prob.Sums
	known map[question]*prob.Dist
}

type question struct {
	Pool
	faces bool
}

// Odds returns the distribution of a pool's value or, as rows of a length and then
// the faces, of its kept faces. It returns nil if the budget runs out.
func (c *Calculator) Odds(p Pool, faces bool, budget *prob.Budget) *prob.Dist {
	if c.known == nil {
		c.sums, c.known = map[Die]*prob.Sums{}, map[question]*prob.Dist{}
	}
	q := question{p, faces}
	d := c.known[q]
	if d != nil {
		return d
	}
	if faces || !p.keepsAll() {
		d = p.sortedOdds(faces, budget)
	} else {
		d = c.sumOdds(p, budget)
	}
	if d != nil {
		c.known[q] = d
		c.Bytes += 2 * d.Bytes()
	}
	return d
}

// sumOdds adds up dice that are scored one by one.
func (c *Calculator) sumOdds(p Pool, budget *prob.Budget) *prob.Dist {
	sums := c.sums[p.Die]
	if sums == nil {
		calm, wild, ok := p.kinds(budget)
		if !ok {
			return nil
		}
		one, ok := chain(mapped(calm, p.score), mapped(wild, p.score), budget)
		if !ok {
			return nil
		}
		sums = prob.NewSums(one)
		c.sums[p.Die] = sums
	}
	total, ok := sums.Of(p.Count, budget)
	if !ok || !budget.Spend(rowCost*int64(len(total.Points))) {
		return nil
	}
	return total.Dist()
}

// rowCost is the work of adding a row to a distribution.
const rowCost = 6

// maxFaces bounds the memory for the faces of one die.
const maxFaces = 1 << 20

// kinds returns the odds of what one die of the pool finally shows, split into
// the calm dice and the wild ones, which bring another die with them.
func (d *Die) kinds(budget *prob.Budget) (calm, wild prob.Line, ok bool) {
	if faces := d.faces(); faces > maxFaces || !budget.Spend(rowCost*faces) {
		return calm, wild, false
	}
	throw := d.throw()
	wild, calm = split(throw, d.Explode)
	if !d.Compound.empty() {
		again, last := split(throw, d.Compound)
		extra, ok := chain(last, again, budget)
		if !ok {
			return calm, wild, false
		}
		for _, kind := range [...]*prob.Line{&calm, &wild} {
			compounding, others := split(*kind, d.Compound)
			grown, ok := compounding.Plus(extra, budget)
			if !ok {
				return calm, wild, false
			}
			*kind = prob.NewLine(append(others.Points, grown.Points...), grown.Rest)
		}
	}
	return mapped(calm, d.clamp), mapped(wild, d.clamp), true
}

// throw returns the odds of the face that is left after the rerolls.
func (d *Die) throw() (throw prob.Line) {
	faces := d.faces()
	passed, again := faces-d.facesIn(d.reroll), d.notRerolled(d.once)
	// Any face may come from the single reroll; one in neither band may also come first.
	second, either := prob.Ratio(again, passed*faces), prob.Ratio(faces+again, passed*faces)
	for i := range faces {
		switch face := d.face(i); {
		case !d.reroll.has(face) && !d.once.has(face):
			throw.Points = append(throw.Points, prob.Point{Value: face, P: either})
		case again > 0:
			throw.Points = append(throw.Points, prob.Point{Value: face, P: second})
		}
	}
	return throw
}

// split parts the points in a band from the others.
func split(l prob.Line, b band) (in, out prob.Line) {
	for _, point := range l.Points {
		if b.has(point.Value) {
			in.Points = append(in.Points, point)
		} else {
			out.Points = append(out.Points, point)
		}
	}
	return in, out
}

// cutShort is the chance that, of a run of wild dice and the calm one that ends it,
// one compounds further than was worked out.
func cutShort(calm, wild prob.Line) prob.P {
	rest := calm.Rest.Add(wild.Rest)
	if rest.IsZero() {
		return rest
	}
	return rest.Div(calm.Total().Add(rest))
}

// chain returns the total of any number of wild dice and then a calm one.
func chain(calm, wild prob.Line, budget *prob.Budget) (prob.Line, bool) {
	if len(wild.Points) == 0 {
		return calm, true
	}
	rest := cutShort(calm, wild)
	calm, wild = prob.Line{Points: calm.Points}, prob.Line{Points: wild.Points}
	var points []prob.Point
	going := prob.Line{Points: []prob.Point{{P: prob.One}}}
	for !going.Total().Less(prob.Negligible) {
		ended, ok := going.Plus(calm, budget)
		if !ok || !budget.Spend(4*rowCost*int64(len(ended.Points))) {
			return going, false
		}
		points = append(points, ended.Points...)
		if going, ok = going.Plus(wild, budget); !ok {
			return going, false
		}
	}
	return prob.NewLine(points, rest.Add(going.Total())), true
}

func mapped(l prob.Line, f func(int64) int64) prob.Line {
	points := make([]prob.Point, len(l.Points))
	for i, point := range l.Points {
		points[i] = prob.Point{Value: f(point.Value), P: point.P}
	}
	return prob.NewLine(points, l.Rest)
}
