package batch

import (
	"unsafe"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// When a crowd of lanes is active, it is quicker to work on whole rows, four 16-bit lanes
// to a uint64, than to visit each. What is worked out for the idle lanes is thrown away.

var littleEndian = *(*uint8)(unsafe.Pointer(new(uint16(1)))) == 1

// packed returns the batch's part of a row. The lowest bits of a uint64 are its first lane.
func (p *portable[T]) packed(r *row[T]) []uint64 {
	return (*[maxLanes / 4]uint64)(unsafe.Pointer(r))[:16*p.active.blocks]
}

func (p *portable[T]) crowded() bool {
	return unsafe.Sizeof(p.limit) == 2 && littleEndian && p.active.crowded()
}

// applyPacked runs an instruction on whole rows, and reports whether it could.
func (p *portable[T]) applyPacked(s *step[T]) bool {
	a, b, d := p.packed(s.a), p.packed(s.b), p.packed(s.d)
	masked := s.masked && p.active.count < p.alive
	if masked {
		if p.active.listed && p.active.count < p.active.blocks*maskedCrowd {
			return false
		}
		d = p.active.scratch[:len(d)]
	}
	switch s.op {
	case code.Move:
		p.move(s.d, s.a, s.masked)
		return true
	case code.Add, code.Bump:
		if masked && s.d == s.a {
			accumulatePacked(a, b, p.active.mask())
			masked = false
		} else if s.uniformB {
			addToPacked(d, a, lanesOf(s.b[0]))
		} else {
			addPacked(d, a, b)
		}
	case code.Sub:
		subtractPacked(d, a, b)
	case code.Mul:
		if !s.uniformB || !scalePacked(d, a, int64(s.b[0])) {
			return false
		}
	case code.And:
		andPacked(d, a, b)
	case code.Or:
		orPacked(d, a, b)
	case code.Min:
		pickPacked(d, a, b, a, b)
	case code.Max:
		pickPacked(d, a, b, b, a)
	case code.Compare:
		if s.uniformB {
			compareToPacked(thresholdOf(s.test.Cond, int64(s.b[0])), d, a)
		} else {
			comparePacked(s.test.Cond, d, a, b)
		}
	case code.Select:
		selectPacked(d, a, b, p.packed(s.c))
	case code.Map:
		if s.short == nil || p.active.count < p.active.blocks*maskedCrowd {
			return false
		}
		lookUpPacked(d, a, s.short)
	case code.Check:
		return !p.active.meets(p.passing(s))
	default:
		return false
	}
	if masked {
		blendPacked(p.packed(s.d), d, p.active.mask())
	}
	if s.checked && anyLarge(p.packed(s.d)) {
		p.keep(p.within(p.limit, s.d, p.active.list()))
	}
	return true
}

// passing returns the lanes, active or not, that pass a step's test.
func (p *portable[T]) passing(s *step[T]) *bitmap {
	if found := p.found[:p.active.blocks]; s.uniformB {
		holdingAgainst(thresholdOf(s.test.Cond, int64(s.b[0])), found, p.packed(s.a))
	} else {
		holding(s.test.Cond, found, p.packed(s.a), p.packed(s.b))
	}
	return &p.found
}
