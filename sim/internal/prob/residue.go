package prob

import "math/bits"

// Residues are kept in Montgomery's form, x × 2⁶⁴, so that multiplying needs no division.
const (
	modulus    = 1<<63 - 25 // the largest prime under 2⁶³
	radix      = (1 << 64) % modulus
	reciprocal = 0xf0a3d70a3d70a3d7 // modulus × reciprocal = 1, modulo 2⁶⁴
)

func toResidue(n uint64) uint64 { return mulResidue(n%modulus, radix*radix) }

func fromResidue(r uint64) uint64 { return mulResidue(r, 1) }

func addResidue(a, b uint64) uint64 { return reduce(a + b - modulus) }

func mulResidue(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	excess, _ := bits.Mul64(low*reciprocal, modulus)
	return reduce(high - excess)
}

// reduce adds the modulus to a residue that has gone below zero.
func reduce(r uint64) uint64 { return r + modulus&uint64(int64(r)>>63) }

// invertResidue uses Fermat's little theorem.
func invertResidue(r uint64) uint64 {
	result := uint64(radix)
	for power := uint64(modulus - 2); power > 0; power >>= 1 {
		if power&1 != 0 {
			result = mulResidue(result, r)
		}
		r = mulResidue(r, r)
	}
	return result
}
