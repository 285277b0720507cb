package batch

import (
	"unsafe"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// When a crowd of lanes is active, it is quicker to work on whole rows, four 16-bit lanes
// to a uint64, than to visit each. What is worked out for the idle lanes is thrown away.
const crowd, maskedCrowd = 72, 100

// A packedRow is a row of 16-bit lanes. The lowest bits of a uint64 are its first lane.
type packedRow = [maxLanes / 4]uint64

const (
	lowBits  = 0x0001_0001_0001_0001
	signBits = 0x8000 * lowBits
)

var littleEndian = *(*uint8)(unsafe.Pointer(new(uint16(1)))) == 1

func packed[T word](row *[maxLanes]T) *packedRow { return (*packedRow)(unsafe.Pointer(row)) }

func (p *portable[T]) crowded() bool {
	return unsafe.Sizeof(p.limit) == 2 && littleEndian && p.active.count >= crowd
}

// applyPacked runs an instruction on whole rows, and reports whether it could.
func (p *portable[T]) applyPacked(s *step[T]) bool {
	a, b, d := packed(s.a), packed(s.b), packed(s.d)
	masked := s.masked && p.active.count < p.alive
	if masked {
		if p.active.listed && p.active.count < maskedCrowd {
			return false
		}
		d = &p.active.scratch
	}
	var unfit uint64
	switch s.op {
	case code.Move:
		if d = a; !masked {
			copy(s.d[:], s.a[:])
		}
	case code.Add, code.Bump, code.Sub:
		if masked && s.d == s.a && s.op != code.Sub {
			unfit, masked = accumulatePacked(a, b, p.active.mask()), false
		} else if s.op == code.Sub {
			unfit = subtractPacked(d, a, b)
		} else {
			unfit = addPacked(d, a, b)
		}
	case code.Mul:
		if !s.constant || !scalePacked(d, a, int64(s.b[0])) {
			return false
		}
	case code.And:
		for i := range d {
			d[i] = a[i] & b[i]
		}
	case code.Or:
		for i := range d {
			d[i] = a[i] | b[i]
		}
	case code.Min:
		pickPacked(d, a, b, a, b)
	case code.Max:
		pickPacked(d, a, b, b, a)
	case code.Compare:
		comparePacked(s.Cond, d, a, b)
	case code.Select:
		selectPacked(d, a, b, packed(s.c))
	case code.Check:
		failed, all := p.passing(s), p.active.bits()
		return failed[0]&all[0]|failed[1]&all[1]|failed[2]&all[2]|failed[3]&all[3] == 0
	default:
		return false
	}
	if masked {
		blendPacked(packed(s.d), d, p.active.mask())
	}
	if s.checked && unfit != 0 {
		p.keep(p.within(p.limit, s.d, p.active.list()))
	}
	return true
}

// passing returns the lanes, active or not, that pass a step's test.
func (p *portable[T]) passing(s *step[T]) bitmap {
	if s.constant {
		return holdingAgainst(s.test.Cond, packed(s.a), int64(s.b[0]))
	}
	return holding(s.test.Cond, packed(s.a), packed(s.b))
}

//go:noinline
func accumulatePacked(d, b, mask *packedRow) (unfit uint64) {
	_, _, _ = d[0], b[0], mask[0]
	for i := range d {
		x, y := d[i], b[i]&mask[i]
		sum := (x&^signBits + y&^signBits) ^ (x^y)&signBits
		d[i], unfit = sum, unfit|(sum^sum<<1)
	}
	return unfit & (signBits | signBits>>1)
}

//go:noinline
func blendPacked(d, a, mask *packedRow) {
	_, _, _ = d[0], a[0], mask[0]
	for i := 0; i < len(d)-1; i += 2 {
		d[i] ^= (d[i] ^ a[i]) & mask[i]
		d[i+1] ^= (d[i+1] ^ a[i+1]) & mask[i+1]
	}
}

// addPacked returns something other than 0 if any sum is even half way to code.Narrow, as its top three bits then differ.
//
//go:noinline
func addPacked(d, a, b *packedRow) (unfit uint64) {
	_, _, _ = d[0], a[0], b[0]
	for i := range d {
		x, y := a[i], b[i]
		signs := (x ^ y) & signBits
		sum := (x&^signBits + y&^signBits) ^ signs
		d[i], unfit = sum, unfit|(sum^sum<<1)
	}
	return unfit & (signBits | signBits>>1)
}

//go:noinline
func subtractPacked(d, a, b *packedRow) (unfit uint64) {
	_, _, _ = d[0], a[0], b[0]
	for i := range d {
		rest := difference(a[i], b[i])
		d[i], unfit = rest, unfit|(rest^rest<<1)
	}
	return unfit & (signBits | signBits>>1)
}

// difference subtracts lane by lane. Between numbers that a lane can hold, its sign says which is less.
func difference(x, y uint64) uint64 { return (x | signBits - y&^signBits) ^ ^(x^y)&signBits }

// unequal has the sign set in each lane in which two words differ.
func unequal(x, y uint64) uint64 { return (x^y)&^signBits + (signBits - lowBits) | (x ^ y) }

// spread fills each lane with its sign.
func spread(signs uint64) uint64 { return signs >> 15 & lowBits * 0xffff }

// scalePacked declines unless every product is small and none is negative, so that no lane carries into the next.
func scalePacked(d, a *packedRow, by int64) bool {
	var all uint64
	for _, x := range a {
		all |= x
	}
	if all |= all >> 32; by < 0 || int64(uint16(all|all>>16))*max(by, 1) >= code.Narrow {
		return false
	}
	for i := range d {
		d[i] = a[i] * uint64(by)
	}
	return true
}

// pickPacked takes yes where a is less than b, and otherwise no.
//
//go:noinline
func pickPacked(d, a, b, yes, no *packedRow) {
	_, _, _, _, _ = d[0], a[0], b[0], yes[0], no[0]
	for i := range d {
		d[i] = no[i] ^ (no[i]^yes[i])&spread(difference(a[i], b[i]))
	}
}

//go:noinline
func selectPacked(d, flags, yes, no *packedRow) {
	_, _, _, _ = d[0], flags[0], yes[0], no[0]
	for i := range d {
		d[i] = no[i] ^ (no[i]^yes[i])&spread(unequal(flags[i], 0))
	}
}

// asLessOrUnequal rewrites a comparison as one of those two, with all ones to invert it by if need be.
func asLessOrUnequal[Row any](cond code.Cond, a, b Row) (less bool, _, _ Row, invert uint64) {
	if cond == code.Eq || cond == code.Le || cond == code.Ge {
		cond, invert = cond.Not(), ^uint64(0)
	}
	if cond == code.Gt {
		a, b = b, a
	}
	return cond != code.Ne, a, b, invert
}

//go:noinline
func comparePacked(cond code.Cond, d, a, b *packedRow) {
	less, a, b, invert := asLessOrUnequal(cond, a, b)
	_, _, _ = d[0], a[0], b[0]
	if less {
		for i := range d {
			d[i] = (difference(a[i], b[i]) ^ invert) >> 15 & lowBits
		}
		return
	}
	for i := range d {
		d[i] = (unequal(a[i], b[i]) ^ invert) >> 15 & lowBits
	}
}

// holding returns the lanes, active or not, in which a comparison holds.
//
//go:noinline
func holding(cond code.Cond, a, b *packedRow) (lanes bitmap) {
	less, a, b, invert := asLessOrUnequal(cond, a, b)
	for word := range lanes {
		x, y := (*[16]uint64)(a[16*word:]), (*[16]uint64)(b[16*word:])
		var signs uint64
		if less {
			for i := 0; i < len(x)-1; i += 2 {
				signs = signs>>2 | difference(x[i], y[i])&signBits>>1 | difference(x[i+1], y[i+1])&signBits
			}
		} else {
			for i := 0; i < len(x)-1; i += 2 {
				signs = signs>>2 | unequal(x[i], y[i])&signBits>>1 | unequal(x[i+1], y[i+1])&signBits
			}
		}
		lanes[word] = signs ^ invert
	}
	return lanes
}

// holdingAgainst is holding for a constant. Flipping bits of the lanes, and taking a number from each, leaves
// the answer in their signs: a lane is at least a constant if it is with Narrow added to both, and is unequal if the
// bits in which they differ make at least 1.
//
//go:noinline
func holdingAgainst(cond code.Cond, a *packedRow, constant int64) (lanes bitmap) {
	flip, least, invert := uint64(code.Narrow), uint64(constant+code.Narrow), uint64(0)
	switch cond {
	case code.Eq, code.Ne:
		flip, least = uint64(uint16(constant)), 1
	case code.Gt, code.Le:
		least = min(least+1, 2*code.Narrow)
	}
	if cond == code.Eq || cond == code.Lt || cond == code.Le {
		invert = ^invert
	}
	flip, least = flip*lowBits, least*lowBits
	signs := func(x uint64) uint64 { return ((x ^ flip) | signBits - least) & signBits }
	for word := range lanes {
		var found uint64
		for i := 16 * word; i < 16*word+16; i += 8 {
			x := (*[8]uint64)(a[i&56:])
			found = found>>8 | signs(x[0])>>7 | signs(x[1])>>6 | signs(x[2])>>5 | signs(x[3])>>4 | signs(x[4])>>3 | signs(x[5])>>2 | signs(x[6])>>1 | signs(x[7])
		}
		lanes[word] = found ^ invert
	}
	return lanes
}

// isEverywhere reports whether a row has one value in all the lanes of a mask.
func isEverywhere(value uint16, row, mask *packedRow) bool {
	var differences uint64
	for i, x := range row {
		differences |= (x ^ uint64(value)*lowBits) & mask[i]
	}
	return differences == 0
}
