package pool

import (
	"cmp"
	"slices"

	"github.com/tableodds/tableodds/sim/internal/prob"
)

// sortedOdds handles a pool whose dice must be put in order. A pool that explodes
// is its own number of calm dice, with a negative binomial number of wild ones.
func (p *Pool) sortedOdds(faces bool, budget *prob.Budget) *prob.Dist {
	calm, wild, ok := p.kinds(budget)
	if !ok {
		return nil
	}
	s := sorter{Pool: p, faces: faces, budget: budget, result: &prob.Dist{Rest: cutShort(calm, wild).Mul(prob.Whole(uint64(p.Count)))}}
	for kind, line := range [2]prob.Line{calm, wild} {
		for _, point := range line.Points {
			s.order = append(s.order, kindOfFace{point, kind})
		}
	}
	slices.SortStableFunc(s.order, func(a, b kindOfFace) int { return cmp.Compare(b.Value, a.Value) })
	if p.keepLow >= 0 {
		slices.Reverse(s.order) // start at the kept end, to be done soonest
	}
	blast := wild.Total()
	ways, chance := prob.One, prob.One
	for range p.Count {
		chance = chance.Mul(calm.Total())
	}
	for extra := int64(0); ; extra++ {
		if !s.deal([2]int64{p.Count, extra}, ways) {
			return nil
		}
		more := prob.Ratio(p.Count+extra, extra+1)
		ratio := more.Mul(blast)
		ways, chance = ways.Mul(more), chance.Mul(ratio)
		// The ratio only falls from here, so the tail is under a geometric series.
		if ratio.Less(prob.One) && chance.Less(prob.Negligible) {
			s.result.Rest = s.result.Rest.Add(chance.Div(prob.One.Beyond(ratio)))
			return s.result
		}
	}
}

type kindOfFace struct {
	prob.Point
	kind int // 0 for calm, 1 for wild
}

// A sorter goes through the faces in order and decides how many dice show each.
// Its states are the dice of each kind still to place, then the score or faces kept.
type sorter struct {
	*Pool
	faces  bool
	order  []kindOfFace
	budget *prob.Budget
	result *prob.Dist
	shares []prob.P // 1/n, by n-1
}

// maxStateBytes bounds the memory for sorting one pool.
const maxStateBytes = 64 << 20

// deal adds the rolls with just so many calm and wild dice to the result.
func (s *sorter) deal(dice [2]int64, weight prob.P) bool {
	all := dice[0] + dice[1]
	from, to := s.kept(all)
	if s.keepLow >= 0 {
		from, to = 0, to-from
	}
	if !s.budget.Spend(int64(len(s.order))*(all+rowCost) + 32*all) {
		return false
	}
	for n := int64(len(s.shares)) + 1; n <= all; n++ {
		s.shares = append(s.shares, prob.Ratio(1, n))
	}
	later := make([][2]prob.P, len(s.order)+1) // the odds of the faces from each on, by kind
	for i, face := range slices.Backward(s.order) {
		later[i] = later[i+1]
		later[i][face.kind] = later[i][face.kind].Add(face.P)
	}

	states := new(prob.Dist)
	states.Add([]int64{dice[0], dice[1], 0}, weight)
	var row []int64
	for i, face := range s.order {
		unplaced := [2][]prob.P{powers(later[i+1][0], dice[0]), powers(later[i+1][1], dice[1])}
		next := new(prob.Dist)
		for j, p := range states.Odds {
			row = append(row[:0], states.Row(j)...)
			if !s.budget.Spend((row[face.kind] + 1) * (rowCost + int64(len(row))/4)) {
				return false
			}
			for shown := int64(0); ; shown++ {
				placed := all - row[0] - row[1]
				switch rest := unplaced[0][row[0]].Mul(unplaced[1][row[1]]); {
				case rest.IsZero():
				case placed >= to:
					s.finish(row[2:], p.Mul(rest))
				default:
					next.Add(row, p)
				}
				if row[face.kind] == 0 {
					break
				}
				p = p.Mul(face.P).Mul(prob.Whole(uint64(row[face.kind]))).Mul(s.shares[shown])
				row[face.kind]--
				if from <= placed && placed < to {
					var ok bool
					if row, ok = s.keep(row, face.Value); !ok {
						return false
					}
				}
			}
			if next.Bytes()+s.result.Bytes() > maxStateBytes {
				return false
			}
		}
		states = next
	}
	return true
}

// keep adds a die to a state. It fails if the score overflows.
func (s *sorter) keep(state []int64, face int64) (_ []int64, ok bool) {
	if s.faces {
		state[2]++
		return append(state, face), true
	}
	state[2], ok = add(state[2], s.score(face))
	return state, ok
}

func (s *sorter) finish(kept []int64, p prob.P) {
	if s.keepLow >= 0 {
		slices.Reverse(kept[1:])
		defer slices.Reverse(kept[1:])
	}
	s.result.Add(kept, p)
}

// powers returns p to the powers 0 to n.
func powers(p prob.P, n int64) []prob.P {
	powers := make([]prob.P, n+1)
	powers[0] = prob.One
	for i := range n {
		powers[i+1] = powers[i].Mul(p)
	}
	return powers
}
