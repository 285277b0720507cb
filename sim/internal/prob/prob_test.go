package prob

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func (p P) exactly() *big.Rat {
	r, _ := new(big.Float).SetMantExp(new(big.Float).SetUint64(p.mantissa), int(p.exponent)-64).Rat(nil)
	return r
}

func TestArithmeticAgainstBigFractions(t *testing.T) {
	r, word := rand.New(rand.NewPCG(1, 2)), new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), 64))
	for range 2000 {
		p, want := One, big.NewRat(1, 1)
		for range r.IntN(30) {
			a, b := 1+r.Int64N(1<<r.IntN(12)), 1+r.Int64N(1<<r.IntN(20))
			switch q := big.NewRat(a, b); r.IntN(3) {
			case 0:
				p, want = p.Add(Ratio(a, b)), want.Add(want, q)
			case 1:
				p, want = p.Mul(Ratio(a, b)), want.Mul(want, q)
			default:
				p, want = p.Div(Ratio(a, b)), want.Quo(want, q)
			}
		}
		miss := new(big.Rat).Sub(p.exactly(), want)
		if miss.Abs(miss).Mul(miss, word).Quo(miss, want); miss.Cmp(big.NewRat(int64(p.slack), 1)) > 0 {
			t.Fatalf("%v is off by %s parts in 2⁶⁴, but its bound is %d", want, miss.FloatString(2), p.slack)
		}
		short := want.Num().BitLen()+want.Denom().BitLen() <= 61
		if got := p.Fraction(); got == nil && short || got != nil && got.Cmp(want) != 0 {
			t.Fatalf("the fraction is %v, want %v", got, want)
		}
	}
}

func TestTinyOddsDoNotVanish(t *testing.T) {
	p, sixth := One, Ratio(1, 6)
	for range 5000 {
		p = p.Mul(sixth)
	}
	if ratio := p.Mul(sixth).Div(p).Fraction(); p.IsZero() || ratio.Cmp(big.NewRat(1, 6)) != 0 {
		t.Errorf("6⁻⁵⁰⁰¹ over 6⁻⁵⁰⁰⁰ is %v", ratio)
	}
}
