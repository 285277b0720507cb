package graph

import (
	"iter"
	"slices"
)

// A Group is states that can all reach each other.
type Group struct {
	States []int32
	Loops  bool // whether a trial can come back to a state
}

// Groups returns the groups of the states that can be reached, in an order in
// which every edge between groups leads forwards. It is Tarjan's algorithm, with
// its own stack, as a graph can be a million states deep.
func (g *Graph) Groups() iter.Seq[Group] {
	const done = 1<<31 - 1
	type visit struct{ state, edge, number int32 }
	lowest := make([]int32, len(g.States)) // 0 until visited
	order, ends := make([]int32, 0, len(g.States)), make([]int32, 1, len(g.States)+1)
	visits, waiting, numbers := []visit{{0, 0, 1}}, []int32{0}, int32(1)
	lowest[0] = 1
	for len(visits) > 0 {
		v := &visits[len(visits)-1]
		next := g.Next(v.state)
		for ; int(v.edge) < len(next) && lowest[next[v.edge]] != 0; v.edge++ {
			lowest[v.state] = min(lowest[v.state], lowest[next[v.edge]])
		}
		if int(v.edge) < len(next) {
			numbers++
			state := next[v.edge]
			lowest[state], waiting, visits = numbers, append(waiting, state), append(visits, visit{state, 0, numbers})
			continue
		}
		visits = visits[:len(visits)-1]
		if lowest[v.state] != v.number {
			continue
		}
		for last := int32(-1); last != v.state; waiting = waiting[:len(waiting)-1] {
			last = waiting[len(waiting)-1]
			lowest[last], order = done, append(order, last)
		}
		ends = append(ends, int32(len(order)))
	}
	return func(yield func(Group) bool) {
		for i := len(ends) - 1; i > 0; i-- {
			states := order[ends[i-1]:ends[i]]
			slices.Sort(states)
			if !yield(Group{states, len(states) > 1 || slices.Contains(g.Next(states[0]), states[0])}) {
				return
			}
		}
	}
}
