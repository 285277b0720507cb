package plain

import (
	"cmp"
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/rng"
)

// A Roller is an ir.Roller that throws dice one at a time.
type Roller struct {
	Stream *rng.Stream
	Record bool  // whether to fill in Die.Throws
	Pool   []Die // the last roll's dice, in the order thrown

	ranked []*Die
}

// A Die is one die of a pool.
type Die struct {
	Value   int64 // after rerolls, compounding, floor and cap
	Dropped bool
	Score   int64 // what it adds to the result: its value, or 1, 0 or -1 when successes are counted
	Throws  []Throw
}

// A Throw is a face that a die showed.
type Throw struct {
	Face               int64
	Rerolled, Exploded bool
}

// Below returns a number from 0 to n-1.
func (r *Roller) Below(n int64) int64 { return int64(r.Stream.Below(uint64(n))) }

// Roll works out a Roll or Faces node.
func (r *Roller) Roll(n *ir.Node, args []int64, rolled func()) (ir.Value, *ir.Fault) {
	d := roll{n.Dice, n, args}
	if fault := d.check(); fault != nil {
		return ir.Value{}, fault
	}
	if fault := r.throwPool(d, rolled); fault != nil {
		return ir.Value{}, fault
	}
	kept := r.keep(d)
	var result ir.Value
	for _, die := range kept {
		if n.Op == ir.Faces {
			result.Items = append(result.Items, ir.Value{N: die.Value})
			continue
		}
		die.Score = d.score(die.Value)
		if !add(&result.N, die.Score) {
			return ir.Value{}, n.Fault(ir.Overflow, 0, 0)
		}
	}
	return result, nil
}

func (r *Roller) throwPool(d roll, rolled func()) *ir.Fault {
	r.Pool = r.Pool[:0]
	for left := d.args[d.Count]; left > 0; left-- {
		if len(r.Pool) == ir.MaxItems {
			return d.node.Fault(ir.TooManyDice, 0, 0)
		}
		var die Die
		for first, compounds := true, true; compounds; first = false {
			face := r.throw(d, &die, rolled)
			if !add(&die.Value, face) {
				return d.node.Fault(ir.Overflow, 0, 0)
			}
			explodes := first && d.passes(d.Explode, face)
			if explodes {
				left++
			}
			compounds = d.passes(d.Compound, face)
			r.record(&die, Throw{Face: face, Exploded: explodes || compounds})
		}
		if d.Floor != ir.Absent {
			die.Value = max(die.Value, d.args[d.Floor])
		}
		if d.Cap != ir.Absent {
			die.Value = min(die.Value, d.args[d.Cap])
		}
		r.Pool = append(r.Pool, die)
	}
	return nil
}

// throw returns the face that is left after any rerolls.
func (r *Roller) throw(d roll, die *Die, rolled func()) int64 {
	face := r.face(d, rolled)
	for d.passes(d.Reroll, face) {
		r.record(die, Throw{Face: face, Rerolled: true})
		face = r.face(d, rolled)
	}
	if d.passes(d.RerollOnce, face) {
		r.record(die, Throw{Face: face, Rerolled: true})
		face = r.face(d, rolled)
	}
	return face
}

func (r *Roller) face(d roll, rolled func()) int64 {
	rolled()
	face := d.Lowest + r.Below(d.args[d.Sides])
	for range d.Digits - 1 {
		face = 10*face + 1 + r.Below(6)
	}
	return face
}

func (r *Roller) record(die *Die, throw Throw) {
	if r.Record && len(die.Throws) < MaxThrows {
		die.Throws = append(die.Throws, throw)
	}
}

// MaxThrows is the most throws that are recorded for one die.
const MaxThrows = 100

// keep marks the dropped dice and returns the others, highest first if that matters.
func (r *Roller) keep(d roll) []*Die {
	r.ranked = r.ranked[:0]
	for i := range r.Pool {
		r.ranked = append(r.ranked, &r.Pool[i])
	}
	size := int64(len(r.Pool))
	from, to := int64(0), size
	if d.KeepHigh != ir.Absent {
		to = min(d.args[d.KeepHigh], size)
	}
	if d.KeepLow != ir.Absent {
		from = size - min(d.args[d.KeepLow], size)
	}
	if d.DropHigh != ir.Absent {
		from = min(d.args[d.DropHigh], size)
	}
	if d.DropLow != ir.Absent {
		to = max(size-d.args[d.DropLow], from)
	}
	if to-from < size || d.node.Op == ir.Faces {
		slices.SortFunc(r.ranked, func(a, b *Die) int { return cmp.Compare(b.Value, a.Value) })
	}
	for i, die := range r.ranked {
		die.Dropped = int64(i) < from || int64(i) >= to
	}
	return r.ranked[from:to]
}

// add adds to a total, and reports whether the sum fits.
func add(total *int64, n int64) bool {
	before := *total
	*total += n
	return (*total > before) == (n > 0)
}

// A roll is a node's dice with the values of its Args.
type roll struct {
	*ir.Dice
	node *ir.Node
	args []int64
}

func (d roll) passes(t ir.Test, face int64) bool {
	if t.Arg == ir.Absent {
		return false
	}
	switch against := d.args[t.Arg]; t.Op {
	case ir.Lt:
		return face < against
	case ir.Le:
		return face <= against
	case ir.Gt:
		return face > against
	case ir.Ge:
		return face >= against
	default:
		return face == against
	}
}

func (d roll) score(value int64) (score int64) {
	if d.Success.Arg == ir.Absent {
		return value
	}
	if d.passes(d.Success, value) {
		score++
	}
	if d.passes(d.Failure, value) {
		score--
	}
	return score
}

// check finds the faults that do not depend on how the dice fall.
func (d roll) check() *ir.Fault {
	switch count, sides := d.args[d.Count], d.args[d.Sides]; {
	case count < 0:
		return d.node.Fault(ir.NegativeCount, count, 0)
	case count > ir.MaxItems:
		return d.node.Fault(ir.TooManyDice, 0, 0)
	case sides < 1:
		return d.node.Fault(ir.BadSides, sides, 0)
	}
	for _, arg := range []int{d.KeepHigh, d.KeepLow, d.DropHigh, d.DropLow} {
		if arg != ir.Absent && d.args[arg] < 0 {
			return d.node.Fault(ir.NegativeCount, d.args[arg], 0)
		}
	}
	switch {
	case d.Reroll.Arg != ir.Absent && !d.someFace(func(face int64) bool { return !d.passes(d.Reroll, face) }):
		return d.node.Fault(ir.EndlessReroll, 0, 0)
	case d.alwaysPasses(d.Explode) || d.alwaysPasses(d.Compound):
		return d.node.Fault(ir.EndlessBlast, 0, 0)
	}
	return nil
}

// alwaysPasses reports whether every face that the rerolls can leave passes a test.
func (d roll) alwaysPasses(t ir.Test) bool {
	if t.Arg == ir.Absent {
		return false
	}
	anyStands := d.someFace(func(face int64) bool { return !d.passes(d.Reroll, face) && d.passes(d.RerollOnce, face) })
	return !d.someFace(func(face int64) bool { return (anyStands || !d.passes(d.Reroll, face)) && !d.passes(t, face) })
}

func (d roll) someFace(is func(face int64) bool) bool {
	for face := range d.tellingFaces {
		if is(face) {
			return true
		}
	}
	return false
}

// tellingFaces yields faces that between them pass and fail the rerolls and the
// explosions in every way that any face does: the ends of the die, and the faces at
// and beside each test's number.
func (d roll) tellingFaces(yield func(int64) bool) {
	if d.Digits > 0 { // its faces have gaps between them, and are few enough to try all
		for _, hundreds := range [][]int64{2: {0}, 3: {100, 200, 300, 400, 500, 600}}[d.Digits] {
			for i := range int64(36) {
				if !yield(hundreds + 10*(i/6+1) + i%6 + 1) {
					return
				}
			}
		}
		return
	}
	low, high := d.Lowest, d.Lowest+(d.args[d.Sides]-1)
	if !yield(low) || !yield(high) {
		return
	}
	for _, t := range []ir.Test{d.Reroll, d.RerollOnce, d.Explode, d.Compound} {
		if t.Arg == ir.Absent {
			continue
		}
		at := min(max(d.args[t.Arg], low), high)
		if !yield(max(at-1, low)) || !yield(at) || !yield(min(at, high-1)+1) {
			return
		}
	}
}
