package graph

import (
	"container/heap"
	"slices"

	"github.com/tableodds/tableodds/sim/internal/prob"
)

// solveLoop sends what has reached a group that loops out of it.
func (g *Graph) solveLoop(f *Flow, states []int32) {
	l, open := g.newLoop(states)
	if !open {
		for _, state := range states {
			f.Endless, f.Reach[state] = f.Endless.Add(f.Reach[state]), prob.P{}
		}
		f.EndlessAt = states[0]
		return
	}
	entered := make([]prob.P, len(states))
	for i, state := range states {
		entered[i] = f.Reach[state]
	}
	var visits []prob.P
	g.Budget.Within(g.Budget.Left/2, func() { visits = l.visits(entered, g.Budget) })
	if visits == nil {
		g.drain(f, states)
		return
	}
	for i, state := range states {
		f.Reach[state] = visits[i]
		g.pass(f, state)
	}
	for _, state := range states {
		f.Reach[state] = prob.P{}
	}
}

// drain passes probability round a group until next to none is left in it. It
// serves where elimination would fill in too much.
func (g *Graph) drain(f *Flow, states []int32) {
	for {
		var left prob.P
		var edges int64
		for _, state := range states {
			left, edges = left.Add(f.Reach[state]), edges+int64(len(g.Next(state)))
		}
		if left.Less(prob.Negligible) || !g.Budget.Spend(2*edges) {
			f.Lost = f.Lost.Add(left)
			return
		}
		for _, state := range states {
			g.pass(f, state)
		}
	}
}

// A loop is a group's states, numbered from 0, as a system of equations.
type loop struct {
	links   [][]link  // from each state, to others that are not yet eliminated
	sources [][]int32 // of the links to each state, eliminated or not
	leaving []prob.P  // the odds of leaving the group from each
}

type link struct {
	state int32
	p     prob.P
}

// newLoop also reports whether there is any way out.
func (g *Graph) newLoop(states []int32) (l loop, open bool) {
	n := len(states)
	l = loop{make([][]link, n), make([][]int32, n), make([]prob.P, n)}
	places := make([]int, n)
	for i, state := range states {
		odds, inside := g.States[state].Odds, []link(nil)
		l.leaving[i] = odds.Rest
		for k, next := range g.Next(state) {
			if j, ok := slices.BinarySearch(states, next); ok {
				inside = append(inside, link{int32(j), odds.Odds[k]})
			} else {
				l.leaving[i], open = l.leaving[i].Add(odds.Odds[k]), true
			}
		}
		l.join(int32(i), inside, prob.One, places)
	}
	return l, open
}

// join adds links, scaled, to those of a state. One back to the state itself is
// left out, as it is whatever the others leave. Places is scratch space, all zero.
func (l *loop) join(state int32, links []link, scale prob.P, places []int) {
	own := l.links[state]
	for i, existing := range own {
		places[existing.state] = i + 1
	}
	for _, added := range links {
		switch p, place := added.p.Mul(scale), places[added.state]; {
		case added.state == state:
		case place > 0:
			own[place-1].p = own[place-1].p.Add(p)
		default:
			own = append(own, link{added.state, p})
			places[added.state], l.sources[added.state] = len(own), append(l.sources[added.state], state)
		}
	}
	for _, existing := range own {
		places[existing.state] = 0
	}
	l.links[state] = own
}

// maxFill bounds the links that elimination may hold, to some 200 MB.
const maxFill = 2 << 20

// visits returns how often each state is visited, given what enters at each; or
// nil if that is too much work. It eliminates states in the manner of Grassmann,
// Taksar and Heyman, which never subtracts and so keeps even tiny odds accurate.
func (l *loop) visits(entered []prob.P, budget *prob.Budget) []prob.P {
	const divisionCost = 100
	n := len(entered)
	stay := make([]prob.P, n)     // visits to a state for each arrival from another
	incoming := make([][]link, n) // when it was eliminated
	gone, places := make([]bool, n), make([]int, n)
	queue := make(cheapest, n)
	for i := range queue {
		queue[i] = candidate{int32(i), l.cost(int32(i))}
	}
	heap.Init(&queue)
	var order []int32
	for fill := 0; len(queue) > 0; {
		k := queue[0].state
		l.sources[k] = slices.DeleteFunc(l.sources[k], func(s int32) bool { return gone[s] })
		if cost := l.cost(k); cost > queue[0].cost {
			queue[0].cost = cost
			heap.Fix(&queue, 0)
			continue
		}
		heap.Pop(&queue)
		gone[k], order = true, append(order, k)
		away := l.leaving[k]
		for _, onward := range l.links[k] {
			away = away.Add(onward.p)
		}
		stay[k] = prob.One.Div(away)
		for _, onward := range l.links[k] {
			entered[onward.state] = entered[onward.state].Add(entered[k].Mul(stay[k]).Mul(onward.p))
		}
		work := divisionCost
		for _, source := range l.sources[k] {
			links := l.links[source]
			at := slices.IndexFunc(links, func(x link) bool { return x.state == k })
			through := links[at].p.Mul(stay[k])
			incoming[k] = append(incoming[k], link{source, links[at].p})
			l.links[source] = slices.Delete(links, at, at+1)
			l.leaving[source] = l.leaving[source].Add(through.Mul(l.leaving[k]))
			l.join(source, l.links[k], through, places)
			fill, work = fill+len(l.links[source])+1-len(links), work+len(links)/2+2*len(l.links[k])
		}
		if l.links[k] = nil; fill > maxFill || !budget.Spend(int64(work)) {
			return nil
		}
	}
	for _, k := range slices.Backward(order) {
		for _, from := range incoming[k] {
			entered[k] = entered[k].Add(entered[from.state].Mul(from.p))
		}
		entered[k] = entered[k].Mul(stay[k])
	}
	return entered
}

// cost is the most links that eliminating a state could add.
func (l *loop) cost(state int32) int { return len(l.links[state]) * len(l.sources[state]) }

type candidate struct {
	state int32
	cost  int
}

// cheapest is a heap of the states still to eliminate.
type cheapest []candidate

func (h cheapest) Len() int           { return len(h) }
func (h cheapest) Less(i, j int) bool { return h[i].cost < h[j].cost }
func (h cheapest) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *cheapest) Push(x any)        { *h = append(*h, x.(candidate)) }
func (h *cheapest) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
