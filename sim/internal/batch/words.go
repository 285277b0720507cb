package batch

import (
	"github.com/tableodds/tableodds/sim/internal/code"
)

// apply runs an instruction that does not branch, and returns the lanes that go on.
//
// The loops are functions of their own so that each has the registers to itself. They begin
// by touching their rows, which takes the checks for nil out of the loop.
func (p *portable[T]) apply(s *step[T], active []lane) []lane {
	d, a, b := s.d, s.a, s.b
	switch s.op {
	case code.Move:
		p.move(d, a, s.masked)
	case code.Add, code.Bump:
		if s.checked {
			return p.within(addAndSpread(d, a, b, active), d, active)
		}
		add(d, a, b, active)
	case code.Sub:
		if spread := subtract(d, a, b, active); s.checked {
			return p.within(spread, d, active)
		}
	case code.Mul:
		return p.within(multiply(d, a, b, active, p.Limit), d, active)
	case code.Div, code.Mod, code.DivCeil, code.DivRound:
		return p.divide(s, active)
	case code.Abs:
		absolute(d, a, active)
	case code.Min, code.And:
		lower(d, a, b, active)
	case code.Max, code.Or:
		higher(d, a, b, active)
	case code.Compare:
		if s.uniformB {
			compareTo(s.test.against(int32(b[0])), d, a, active)
		} else {
			compare(s.test, d, a, b, active)
		}
	case code.Select:
		choose(d, a, b, s.c, active)
	case code.Check:
		if anyPasses(s.test, a, b, active) {
			return p.eject(active, func(l lane) bool { return s.test.Holds(int64(a[l]), int64(b[l])) })
		}
	case code.Die:
		p.roll(d, a, s.uniformA, active)
	case code.BoxLen, code.InBox:
		if s.table == nil {
			return p.callOut(s.Source, active)
		}
		lookUp(d, a, 0, *s.table, active)
	case code.Map:
		if s.short != nil {
			lookUpShort(d, a, s.short, active)
		} else {
			lookUp(d, a, int(s.Map.Low), *s.table, active)
		}
	case code.Discard:
		return active[:0]
	case code.Fail:
		return p.eject(active, func(lane) bool { return true })
	default:
		return p.onLists(s, active)
	}
	return active
}

// applyOnce runs an instruction whose result is the same in every lane.
func (p *portable[T]) applyOnce(s *step[T]) {
	result, ok := int64(s.a[0]), true
	switch s.op {
	case code.Move:
	case code.Map:
		lookUp(s.d, s.a, int(s.Map.Low), *s.table, everyLane[:1])
		result = int64(s.d[0])
	case code.Compare:
		result = s.Cond.Flag(result, int64(s.b[0]))
	default:
		result, _, ok = code.Calculate(s.op, result, int64(s.b[0]))
	}
	n := T(result)
	switch s.d[0] = n; {
	case !ok, s.checked && !p.fits(result):
		p.keep(p.eject(p.active.list(), func(lane) bool { return true }))
	case s.Spread && p.crowded():
		d, four := p.packed(s.d), lanesOf(n)
		for i := range d {
			d[i] = four
		}
	case s.Spread:
		d := s.d
		for _, l := range p.active.list() {
			d[l] = n
		}
	}
}

// within ejects the lanes whose result has reached the limit. The spread has every bit that is
// set in any result or in its complement, whichever is not negative.
func (p *portable[T]) within(spread T, d *row[T], active []lane) []lane {
	if spread < p.limit-1 {
		return active
	}
	return p.eject(active, func(l lane) bool { return !p.fits(int64(d[l])) })
}

func (p *portable[T]) move(d, a *row[T], masked bool) {
	const sparsest = 10 // one lane in so many, from which copying a whole row is quicker than visiting each
	if p.active.count*sparsest >= p.trials && (!masked || p.active.count == p.alive) {
		copy(d[:p.trials], a[:])
		return
	}
	if p.crowded() {
		blendPacked(p.packed(d), p.packed(a), p.active.mask())
		return
	}
	_, _ = d[0], a[0]
	for _, l := range p.active.list() {
		d[l] = a[l]
	}
}

//go:noinline
func add[T word](d, a, b *row[T], active []lane) {
	_, _, _ = d[0], a[0], b[0]
	for _, l := range active {
		d[l] = a[l] + b[l]
	}
}

//go:noinline
func addAndSpread[T word](d, a, b *row[T], active []lane) T {
	_, _, _ = d[0], a[0], b[0]
	var spread int
	for _, l := range active {
		n := int(a[l]) + int(b[l])
		d[l], spread = T(n), spread|(n^n>>63)
	}
	return T(spread)
}

//go:noinline
func subtract[T word](d, a, b *row[T], active []lane) T {
	_, _, _ = d[0], a[0], b[0]
	var spread int
	for _, l := range active {
		n := int(a[l]) - int(b[l])
		d[l], spread = T(n), spread|(n^n>>63)
	}
	return T(spread)
}

//go:noinline
func multiply[T word](d, a, b *row[T], active []lane, limit int64) T {
	_, _, _ = d[0], a[0], b[0]
	var spread int64
	for _, l := range active {
		n := min(max(int64(a[l])*int64(b[l]), -limit), limit)
		d[l], spread = T(n), spread|(n^n>>63)
	}
	return T(spread)
}

func (p *portable[T]) divide(s *step[T], active []lane) []lane {
	d, a, b, op, failed := s.d, s.a, s.b, s.Op, false
	for _, l := range active {
		x, y := a[l], b[l]
		switch {
		case x < 0 || y <= 0 || op == code.DivRound:
			n, _, ok := code.Calculate(op, int64(x), int64(y))
			if d[l] = T(n); !ok {
				p.fates[l], failed = ejected, true
			}
		case op == code.Mod:
			d[l] = T(uint32(x) % uint32(y))
		case op == code.Div:
			d[l] = T(uint32(x) / uint32(y))
		default:
			d[l] = T(uint32(x+y-1) / uint32(y))
		}
	}
	if failed {
		return p.remaining(active)
	}
	return active
}

//go:noinline
func absolute[T word](d, a *row[T], active []lane) {
	_, _ = d[0], a[0]
	for _, l := range active {
		n := int(a[l])
		d[l] = T(n ^ n>>63 - n>>63)
	}
}

//go:noinline
func lower[T word](d, a, b *row[T], active []lane) {
	_, _, _ = d[0], a[0], b[0]
	for _, l := range active {
		x, y := int(a[l]), int(b[l])
		d[l] = T(y + (x-y)&((x-y)>>63))
	}
}

//go:noinline
func higher[T word](d, a, b *row[T], active []lane) {
	_, _, _ = d[0], a[0], b[0]
	for _, l := range active {
		x, y := int(a[l]), int(b[l])
		d[l] = T(x - (x-y)&((x-y)>>63))
	}
}

//go:noinline
func choose[T word](d, a, b, c *row[T], active []lane) {
	_, _, _, _ = d[0], a[0], b[0], c[0]
	for _, l := range active {
		no := c[l]
		d[l] = no ^ (no^b[l])&-flag[T](a[l] != 0)
	}
}

//go:noinline
func lookUp[T word](d, index *row[T], low int, table []T, active []lane) {
	_, _ = d[0], index[0]
	for _, l := range active {
		if i := uint(int(index[l]) - low); i < uint(len(table)) { // a hoisted look-up may come before its index is set
			d[l] = table[i]
		}
	}
}

//go:noinline
func lookUpShort[T word](d, index *row[T], table *[256]T, active []lane) {
	_, _, _ = d[0], index[0], table[0]
	for _, l := range active {
		d[l] = table[uint8(index[l])]
	}
}
