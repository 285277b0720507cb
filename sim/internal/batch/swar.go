package batch

import (
	"unsafe"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// These loops are SIMD within a register, on packed rows. Most take two words a turn,
// and each is a function of its own so that it has the registers to itself.

// lowBits is a variable, or the compiler would load each mask again wherever it is used.
var lowBits uint64 = 0x0001_0001_0001_0001

// lanesOf returns a word with the same number in each lane.
func lanesOf[N word | int | int64](n N) uint64 { return uint64(uint16(n)) * lowBits }

// masks are the sign bit of each lane, and its other bits.
type masks struct{ signs, rest uint64 }

func newMasks() masks { return masks{lowBits << 15, ^(lowBits << 15)} }

func (m masks) sum(x, y uint64) uint64 { return (x&m.rest + y&m.rest) ^ (x^y)&m.signs }

// difference subtracts lane by lane. Between numbers that a lane can hold, its sign says which is less.
func (m masks) difference(x, y uint64) uint64 {
	return (x | m.signs - y&m.rest) ^ (x^y)&m.signs ^ m.signs
}

// atLeast has the sign set in each lane in which x is at least y. The other bits mean nothing.
func (m masks) atLeast(x, y uint64) uint64 { return (x | m.signs - y&m.rest) ^ x ^ y }

// unequal has the sign set in each lane in which two words differ. Numbers that a lane can hold differ in some other bit.
func (m masks) unequal(x, y uint64) uint64 { return (x^y)&m.rest + m.rest }

// spread fills each lane with its sign.
func (m masks) spread(x uint64) uint64 { return x & m.signs >> 15 * 0xffff }

//go:noinline
func addPacked(d, a, b []uint64) {
	m, a, b := newMasks(), a[:len(d)], b[:len(d)]
	for i := 1; i < len(d); i += 2 {
		d[i-1] = m.sum(a[i-1], b[i-1])
		d[i] = m.sum(a[i], b[i])
	}
}

//go:noinline
func addToPacked(d, a []uint64, b uint64) {
	m, a := newMasks(), a[:len(d)]
	rest, signs := b&m.rest, b&m.signs
	for i := 1; i < len(d); i += 2 {
		x, y := a[i-1], a[i]
		d[i-1], d[i] = (x&m.rest+rest)^x&m.signs^signs, (y&m.rest+rest)^y&m.signs^signs
	}
}

//go:noinline
func accumulatePacked(d, b, mask []uint64) {
	m, b, mask := newMasks(), b[:len(d)], mask[:len(d)]
	for i := 1; i < len(d); i += 2 {
		d[i-1] = m.sum(d[i-1], b[i-1]&mask[i-1])
		d[i] = m.sum(d[i], b[i]&mask[i])
	}
}

// countPacked adds 1 to the lanes of a mask, none of which is negative.
//
//go:noinline
func countPacked(d, mask []uint64) {
	one, mask := lowBits, mask[:len(d)]
	for i := 1; i < len(d); i += 2 {
		d[i-1] += mask[i-1] & one
		d[i] += mask[i] & one
	}
}

//go:noinline
func subtractPacked(d, a, b []uint64) {
	m, a, b := newMasks(), a[:len(d)], b[:len(d)]
	for i := 1; i < len(d); i += 2 {
		d[i-1] = m.difference(a[i-1], b[i-1])
		d[i] = m.difference(a[i], b[i])
	}
}

// anyLarge reports whether any lane is even half way to code.Narrow, as its top three bits then differ.
//
//go:noinline
func anyLarge(a []uint64) bool {
	var changes uint64
	for i := 1; i < len(a); i += 2 {
		x, y := a[i-1], a[i]
		changes |= (x ^ x<<1) | (y ^ y<<1)
	}
	return changes&lanesOf(0xc000) != 0
}

//go:noinline
func andPacked(d, a, b []uint64) {
	a, b = a[:len(d)], b[:len(d)]
	for i := 1; i < len(d); i += 2 {
		d[i-1], d[i] = a[i-1]&b[i-1], a[i]&b[i]
	}
}

//go:noinline
func orPacked(d, a, b []uint64) {
	a, b = a[:len(d)], b[:len(d)]
	for i := 1; i < len(d); i += 2 {
		d[i-1], d[i] = a[i-1]|b[i-1], a[i]|b[i]
	}
}

//go:noinline
func blendPacked(d, a, mask []uint64) {
	a, mask = a[:len(d)], mask[:len(d)]
	for i := 1; i < len(d); i += 2 {
		d[i-1] ^= (d[i-1] ^ a[i-1]) & mask[i-1]
		d[i] ^= (d[i] ^ a[i]) & mask[i]
	}
}

// scalePacked declines unless every product is small and none is negative, so that no lane carries into the next.
func scalePacked(d, a []uint64, by int64) bool {
	var all uint64
	for i := 1; i < len(a); i += 2 {
		all |= a[i-1] | a[i]
	}
	if all |= all >> 32; by < 0 || int64(uint16(all|all>>16))*max(by, 1) >= code.Narrow {
		return false
	}
	a = a[:len(d)]
	for i := 1; i < len(d); i += 2 {
		d[i-1], d[i] = a[i-1]*uint64(by), a[i]*uint64(by)
	}
	return true
}

// pickPacked takes yes where a is less than b, and otherwise no.
//
//go:noinline
func pickPacked(d, a, b, yes, no []uint64) {
	m, a, b, yes, no := newMasks(), a[:len(d)], b[:len(d)], yes[:len(d)], no[:len(d)]
	for i := range d {
		d[i] = yes[i] ^ (no[i]^yes[i])&m.spread(m.atLeast(a[i], b[i]))
	}
}

// orderPacked exchanges the lanes of a mask in which low is the greater.
//
//go:noinline
func orderPacked(low, high, mask []uint64) {
	m, high, mask := newMasks(), high[:len(low)], mask[:len(low)]
	for i, x := range low {
		y := high[i]
		change := (x ^ y) & m.spread(m.atLeast(x, y)&mask[i])
		low[i], high[i] = x^change, y^change
	}
}

//go:noinline
func selectPacked(d, flags, yes, no []uint64) {
	m, flags, yes, no := newMasks(), flags[:len(d)], yes[:len(d)], no[:len(d)]
	for i := range d {
		d[i] = no[i] ^ (no[i]^yes[i])&m.spread(m.unequal(flags[i], 0))
	}
}

// asAtLeastOrUnequal rewrites a comparison as one of those two, with all ones to invert it by if need be.
func asAtLeastOrUnequal(cond code.Cond, a, b []uint64) (atLeast bool, _, _ []uint64, invert uint64) {
	if cond == code.Eq || cond == code.Lt || cond == code.Gt {
		cond, invert = cond.Not(), ^uint64(0)
	}
	if cond == code.Le {
		a, b = b, a
	}
	return cond != code.Ne, a, b, invert
}

//go:noinline
func comparePacked(cond code.Cond, d, a, b []uint64) {
	atLeast, a, b, invert := asAtLeastOrUnequal(cond, a, b)
	m, a, b := newMasks(), a[:len(d)], b[:len(d)]
	if atLeast {
		for i := range d {
			d[i] = (m.atLeast(a[i], b[i]) ^ invert) & m.signs >> 15
		}
		return
	}
	for i := range d {
		d[i] = (m.unequal(a[i], b[i]) ^ invert) & m.signs >> 15
	}
}

// holding finds the lanes, active or not, in which a comparison holds.
//
//go:noinline
func holding(cond code.Cond, lanes, a, b []uint64) {
	atLeast, a, b, invert := asAtLeastOrUnequal(cond, a, b)
	m := newMasks()
	for word := range lanes {
		x, y := (*[16]uint64)(a[16*word:]), (*[16]uint64)(b[16*word:])
		var found uint64
		if atLeast {
			for i := 1; i < len(x); i += 2 {
				found = found>>2 | m.atLeast(x[i-1], y[i-1])&m.signs>>1 | m.atLeast(x[i], y[i])&m.signs
			}
		} else {
			for i := 1; i < len(x); i += 2 {
				found = found>>2 | m.unequal(x[i-1], y[i-1])&m.signs>>1 | m.unequal(x[i], y[i])&m.signs
			}
		}
		lanes[word] = found ^ invert
	}
}

// A threshold is a comparison with a constant. Flipping bits of the lanes, and taking a number from each, leaves
// the answer in their signs: a lane is at least a constant if it is with Narrow added to both, and is unequal if the
// bits in which they differ make at least 1.
type threshold struct{ flip, least, invert uint64 }

func thresholdOf(cond code.Cond, constant int64) (t threshold) {
	flip, least := int64(code.Narrow), constant+code.Narrow
	switch cond {
	case code.Eq, code.Ne:
		flip, least = constant, 1
	case code.Gt, code.Le:
		least = min(least+1, 2*code.Narrow)
	}
	if cond == code.Eq || cond == code.Lt || cond == code.Le {
		t.invert = ^t.invert
	}
	t.flip, t.least = lanesOf(flip), lanesOf(least)
	return t
}

// reached has the sign set in each lane that passes, before any inverting.
func (t threshold) reached(x, signs uint64) uint64 { return ((x ^ t.flip) | signs - t.least) & signs }

//go:noinline
func compareToPacked(t threshold, d, a []uint64) {
	signs, invert, a := newMasks().signs, t.invert&lowBits, a[:len(d)]
	for i := 1; i < len(d); i += 2 {
		d[i-1], d[i] = t.reached(a[i-1], signs)>>15^invert, t.reached(a[i], signs)>>15^invert
	}
}

// holdingAgainst is holding for a constant.
//
//go:noinline
func holdingAgainst(t threshold, lanes, a []uint64) {
	signs := newMasks().signs
	four := func(x *[4]uint64) uint64 {
		return t.reached(x[0], signs)>>3 | t.reached(x[1], signs)>>2 | t.reached(x[2], signs)>>1 | t.reached(x[3], signs)
	}
	for word := range lanes {
		x := (*[16]uint64)(a[16*word:])
		lanes[word] = (four((*[4]uint64)(x[:]))>>12 | four((*[4]uint64)(x[4:]))>>8 | four((*[4]uint64)(x[8:]))>>4 | four((*[4]uint64)(x[12:]))) ^ t.invert
	}
}

// isEverywhere reports whether a row has the lanes of a word wherever a mask has ones.
func isEverywhere(value uint64, row, mask []uint64) bool {
	mask = mask[:len(row)]
	for i := 1; i < len(row); i += 2 {
		if (row[i-1]^value)&mask[i-1]|(row[i]^value)&mask[i] != 0 {
			return false
		}
	}
	return true
}

// lookUpPacked goes by the low byte of each lane.
//
//go:noinline
func lookUpPacked[T word](d, index []uint64, table *[256]T) {
	index, _ = index[:len(d)], table[0]
	for i := range d {
		to, from := (*[4]T)(unsafe.Pointer(&d[i])), (*[8]uint8)(unsafe.Pointer(&index[i]))
		to[0], to[1], to[2], to[3] = table[from[0]], table[from[2]], table[from[4]], table[from[6]]
	}
}
