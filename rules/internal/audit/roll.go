package audit

import (
	"github.com/tableodds/tableodds/rules/internal/check"
	"github.com/tableodds/tableodds/rules/ir"
)

// roll gives the totals of dice whose sides and modifiers are known. Of exploding dice it gives
// those of the rolls in which nothing explodes.
func (s *scope) roll(n *check.Node) set {
	d := n.Dice
	count := s.of(n.Args[d.Count])
	args := make([]int64, len(n.Args))
	for i, arg := range n.Args[1:] {
		value := s.of(arg)
		var ok bool
		if args[i+1], ok = value.single(); !ok || !value.small() {
			return set{}
		}
		count.varies = count.varies || value.varies
	}
	if args[d.Sides] < 1 {
		return set{}
	}
	passing := func(test ir.Test) ir.Band {
		if test.Arg == ir.Absent {
			return ir.Band{Low: 1, High: 0}
		}
		return check.Passing(test.Op, args[test.Arg])
	}
	faces := check.Standing(check.FaceBands(d, args[d.Sides]), passing(d.Reroll), passing(d.RerollOnce))
	die := set{bands: check.Outside(check.Outside(faces, passing(d.Explode)), passing(d.Compound)), complete: !d.Explodes()}
	if d.Floor != ir.Absent {
		die = s.combine(ir.Max, die, only(args[d.Floor]))
	}
	if d.Cap != ir.Absent {
		die = s.combine(ir.Min, die, only(args[d.Cap]))
	}
	if d.Success.Arg != ir.Absent {
		shown, ok := die.values()
		if !ok {
			return set{}
		}
		die.bands = nil
		for _, face := range shown {
			score, _ := apply(d.Success.Op, face, args[d.Success.Arg])
			if d.Failure.Arg != ir.Absent {
				failure, _ := apply(d.Failure.Op, face, args[d.Failure.Arg])
				score -= failure
			}
			die.bands = append(die.bands, ir.Band{Low: score, High: score})
		}
		die = die.merged()
	}
	for _, keep := range []int{d.KeepHigh, d.KeepLow} {
		if keep != ir.Absent {
			count = s.combine(ir.Min, count, only(args[keep]))
		}
	}
	for _, drop := range []int{d.DropHigh, d.DropLow} {
		if drop != ir.Absent {
			count = s.combine(ir.Max, s.combine(ir.Sub, count, only(args[drop])), only(0))
		}
	}
	return s.repeated(count, die)
}

// repeated gives the sums of count values, each from one.
func (s *scope) repeated(count, one set) set {
	counts, ok := count.values()
	if !ok || len(counts) == 0 || counts[0] < 0 || len(one.bands) == 0 || !one.small() {
		return set{}
	}
	result := set{complete: count.complete && one.complete, varies: count.varies || one.varies}
	sum, done := only(0), int64(0)
	for _, n := range counts {
		if len(one.bands) == 1 {
			sum.bands, done = []ir.Band{{Low: n * one.bands[0].Low, High: n * one.bands[0].High}}, n
		}
		for ; done < n; done++ {
			if sum = s.combine(ir.Add, sum, one); len(sum.bands) == 0 || s.effort > maxEffort {
				return set{}
			}
		}
		result.bands = append(result.bands, sum.bands...)
	}
	return result.merged()
}
