package graph

import (
	"math"

	"github.com/tableodds/tableodds/sim/internal/prob"
)

// A Flow is where the probability that enters the start of a graph goes.
type Flow struct {
	Reach     []prob.P // by state; final only for those that have no edges
	Endless   prob.P   // caught in a group with no way out
	EndlessAt int32    // a state of such a group
	Lost      prob.P   // in the tail of an explosion, or in a group too large to solve
}

// Flow solves the graph as it stands.
func (g *Graph) Flow() *Flow {
	f := &Flow{Reach: make([]prob.P, len(g.States))}
	f.Reach[0] = prob.One
	for group := range g.Groups() {
		if group.Loops {
			g.solveLoop(f, group.States)
		} else {
			g.pass(f, group.States[0])
		}
	}
	return f
}

// pass sends what has reached a state along its edges.
func (g *Graph) pass(f *Flow, state int32) {
	if g.States[state].Kind != Draws {
		return
	}
	odds, p := g.States[state].Odds, f.Reach[state]
	f.Reach[state] = prob.P{}
	for i, next := range g.Next(state) {
		f.Reach[next] = f.Reach[next].Add(p.Mul(odds.Odds[i]))
	}
	f.Lost = f.Lost.Add(p.Mul(odds.Rest))
}

// Growth says how far to grow a graph.
type Growth struct {
	Threshold  prob.P // the probability that must reach a state
	PerOutcome bool   // the threshold is for each outcome of the state's draw
	Work       int64  // after which to pause
}

// Progress is why a graph stopped growing.
type Progress uint8

// The reasons.
const (
	Done   Progress = iota // no Open state is likely enough
	Paused                 //
	Spent                  // the budget, or the memory
)

// Grow explores the Open states that are likely enough, and those that become so
// through them. The flow is used up.
func (g *Graph) Grow(f *Flow, growth Growth) Progress {
	threshold, pause := growth.Threshold, g.Budget.Left-growth.Work
	reach := f.Reach
	queued := make([]bool, len(reach))
	var queue []int32
	offer := func(state int32) {
		if g.States[state].Kind == Open && !queued[state] && !reach[state].Less(threshold) {
			queued[state], queue = true, append(queue, state)
		}
	}
	for state := range int32(len(reach)) {
		offer(state)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if g.Budget.Left < pause {
			return Paused
		}
		state, outcomes := queue[0], math.MaxInt
		if growth.PerOutcome {
			outcomes = reach[state].Times(threshold)
		}
		if !g.Expand(state, outcomes) || g.Bytes() > g.limits.Bytes {
			return Spent
		}
		reach = append(reach, make([]prob.P, len(g.States)-len(reach))...)
		queued = append(queued, make([]bool, len(g.States)-len(queued))...)
		queued[state] = false
		for i, next := range g.Next(state) {
			if g.States[next].Kind == Open {
				reach[next] = reach[next].Add(reach[state].Mul(g.States[state].Odds.Odds[i]))
				offer(next)
			}
		}
	}
	return Done
}

// Frontier returns the probability that reaches the states of a kind.
func (g *Graph) Frontier(f *Flow, kind Kind) (total prob.P) {
	for state, p := range f.Reach {
		if g.States[state].Kind == kind {
			total = total.Add(p)
		}
	}
	return total
}
