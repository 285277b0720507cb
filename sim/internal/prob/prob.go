// Package prob is the arithmetic of probabilities and distributions.
//
// A probability is carried two ways at once. A 64-bit mantissa in integer
// arithmetic gives its size: the same on every processor, with no underflow, and
// with a running bound on its rounding. Its residue modulo a prime is exact, and
// gives back the fraction when that is short, at a tiny part of the cost of big.Rat.
package prob

import (
	"math"
	"math/big"
	"math/bits"
)

// A P is a number that is not negative. The zero value is 0.
type P struct {
	mantissa uint64 // the value is mantissa × 2^(exponent-64); the top bit is set
	residue  uint64
	exponent int32
	slack    uint32 // the relative error is at most slack × 2⁻⁶⁴
}

// One is certainty.
var One = Whole(1)

// Whole returns n.
func Whole(n uint64) P {
	if n == 0 {
		return P{}
	}
	return P{mantissa: n << bits.LeadingZeros64(n), residue: toResidue(n), exponent: int32(bits.Len64(n))}
}

// Ratio returns a / b.
func Ratio(a, b int64) P { return Whole(uint64(a)).Div(Whole(uint64(b))) }

// About returns a number known only roughly, which has no fraction.
func About(f float64) P {
	if f <= 0 {
		return P{}
	}
	fraction, exponent := math.Frexp(f)
	return P{mantissa: uint64(fraction*(1<<53)) << 11, exponent: int32(exponent), slack: maxSlack}
}

const maxSlack = 1 << 30

// rounded makes a P from 128 bits whose top bit is set.
func rounded(high, low uint64, exponent int32, residue uint64, slack uint32) P {
	if low>>63 != 0 && high != math.MaxUint64 {
		high++
	}
	return P{high, residue, exponent, min(slack+1, maxSlack)}
}

// Mul returns p × q.
func (p P) Mul(q P) P {
	high, low := bits.Mul64(p.mantissa, q.mantissa)
	if high == 0 {
		return P{}
	}
	shift := ^high >> 63
	high, low = high<<shift|low>>63&shift, low<<shift
	return rounded(high, low, p.exponent+q.exponent-int32(shift), mulResidue(p.residue, q.residue), p.slack+q.slack)
}

// Add returns p + q.
func (p P) Add(q P) P {
	if q.mantissa == 0 {
		return p
	}
	if p.mantissa == 0 {
		return q
	}
	if p.exponent < q.exponent {
		p, q = q, p
	}
	gap := uint(p.exponent - q.exponent)
	low := q.mantissa << (64 - gap) // 0 when the gap is 0 or over 64
	high, carry := bits.Add64(p.mantissa, q.mantissa>>gap, 0)
	if carry != 0 {
		high, low = 1<<63|high>>1, high<<63
	}
	return rounded(high, low, p.exponent+int32(carry), addResidue(p.residue, q.residue), max(p.slack, q.slack))
}

// Div returns p / q, for a q that is not zero.
func (p P) Div(q P) P {
	if p.mantissa == 0 {
		return P{}
	}
	high, low, exponent := p.mantissa, uint64(0), p.exponent-q.exponent
	if high >= q.mantissa {
		high, low, exponent = high>>1, high<<63, exponent+1
	}
	quotient, rest := bits.Div64(high, low, q.mantissa)
	next, _ := bits.Div64(rest, 0, q.mantissa)
	return rounded(quotient, next, exponent, mulResidue(p.residue, invertResidue(q.residue)), p.slack+q.slack)
}

// Beyond returns how far p is above q, or 0 if it is not. Cancelling loses
// precision, so the answer is good to about 2⁻⁶⁰ of p and has no fraction.
func (p P) Beyond(q P) P {
	if q.mantissa == 0 {
		return p
	}
	if !q.Less(p) {
		return P{}
	}
	difference := p.mantissa - q.mantissa>>uint(p.exponent-q.exponent)
	return About(math.Ldexp(float64(difference), int(p.exponent)-64))
}

// IsZero reports whether p is exactly 0.
func (p P) IsZero() bool { return p.mantissa == 0 }

// Less reports whether p < q.
func (p P) Less(q P) bool {
	if p.mantissa == 0 || q.mantissa == 0 || p.exponent == q.exponent {
		return p.mantissa < q.mantissa
	}
	return p.exponent < q.exponent
}

// Times returns how many times q goes into p, to within a factor of two and at most 2³⁰.
func (p P) Times(q P) int { return 1 << min(max(p.exponent-q.exponent, 0), 30) }

// Float returns the nearest float64.
func (p P) Float() float64 { return math.Ldexp(float64(p.mantissa), int(p.exponent)-64) }

// Fraction returns p in lowest terms, or nil if it is too long to recover: the
// product of numerator and denominator must be under about 2⁶².
//
// Every fraction that short and with p's residue appears in Euclid's algorithm on
// the modulus and the residue. The mantissa tells which of them, if any, is p.
func (p P) Fraction() *big.Rat {
	if p.IsZero() {
		return new(big.Rat)
	}
	size := p.Float()
	before, numerator := int64(modulus), int64(fromResidue(p.residue))
	var earlier, denominator int64 = 0, 1
	for numerator > 0 {
		if denominator > 0 && math.Abs(float64(numerator)/float64(denominator)-size) <= 1e-13*size {
			return big.NewRat(numerator, denominator)
		}
		times := before / numerator
		before, numerator = numerator, before-times*numerator
		earlier, denominator = denominator, earlier-times*denominator
	}
	return nil
}
