package check

import (
	"cmp"
	"math"
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
)

// FaceBands gives the faces of one die with so many sides, in order.
func FaceBands(d *ir.Dice, sides int64) []ir.Band {
	faces := []ir.Band{{Low: d.Lowest, High: sides - 1 + d.Lowest}}
	for digit, unit := 1, int64(10); digit < d.Digits; digit, unit = digit+1, unit*10 {
		var longer []ir.Band
		for face := int64(1); face <= 6; face++ {
			for _, band := range faces {
				longer = append(longer, ir.Band{Low: face*unit + band.Low, High: face*unit + band.High})
			}
		}
		faces = longer
	}
	return faces
}

var noNumbers = ir.Band{Low: 1, High: 0}

// Standing gives the faces that can be left after rerolling while in one band, and then once if in another.
func Standing(all []ir.Band, reroll, once ir.Band) []ir.Band {
	left := Outside(all, reroll)
	if !slices.Equal(left, Outside(left, once)) {
		return all
	}
	return left
}

// Passing gives the numbers that compare with n by op. The band is empty if Low is above High.
func Passing(op ir.Op, n int64) ir.Band {
	switch {
	case op == ir.Lt && n == math.MinInt64, op == ir.Gt && n == math.MaxInt64:
		return noNumbers
	case op == ir.Lt:
		return ir.Band{Low: math.MinInt64, High: n - 1}
	case op == ir.Le:
		return ir.Band{Low: math.MinInt64, High: n}
	case op == ir.Gt:
		return ir.Band{Low: n + 1, High: math.MaxInt64}
	case op == ir.Ge:
		return ir.Band{Low: n, High: math.MaxInt64}
	}
	return ir.Band{Low: n, High: n}
}

// Outside gives the parts of bands that are not in cut.
func Outside(bands []ir.Band, cut ir.Band) []ir.Band {
	if cut.Low > cut.High {
		return bands
	}
	var left []ir.Band
	for _, band := range bands {
		if band.Low < cut.Low {
			left = append(left, ir.Band{Low: band.Low, High: min(band.High, cut.Low-1)})
		}
		if band.High > cut.High {
			left = append(left, ir.Band{Low: max(band.Low, cut.High+1), High: band.High})
		}
	}
	return left
}

// Merge sorts bands in place, drops the empty ones, and joins those that touch.
func Merge(bands []ir.Band) []ir.Band {
	slices.SortFunc(bands, func(a, b ir.Band) int { return cmp.Compare(a.Low, b.Low) })
	merged := bands[:0]
	for _, band := range bands {
		switch last := len(merged) - 1; {
		case band.Low > band.High:
		case last >= 0 && (band.Low <= merged[last].High || band.Low-1 == merged[last].High):
			merged[last].High = max(merged[last].High, band.High)
		default:
			merged = append(merged, band)
		}
	}
	return merged
}
