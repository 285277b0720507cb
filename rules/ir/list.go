package ir

import (
	"fmt"
	"math/bits"
	"slices"
)

// span builds the list low..high.
func (e *Evaluator) span(n *Node, low, high int64) value {
	if high < low {
		return newList(0)
	}
	if uint64(high-low) >= MaxItems {
		fail(n, TooManyItems, 0, 0)
	}
	length := high - low + 1
	e.work(n, int(length))
	list := newList(int(length))
	for i := range length {
		list.add(value{n: low + i})
	}
	return list
}

// listOperation carries out the operations that go through a whole list.
func (e *Evaluator) listOperation(n *Node, args []value) value {
	for _, arg := range args {
		e.work(n, arg.weight())
	}
	if n.Op == In {
		return flag(slices.ContainsFunc(args[1].items, args[0].equal))
	}
	items := args[0].items
	switch n.Op {
	case Join:
		list := newList(len(items) + len(args[1].items))
		list.add(items...)
		list.add(args[1].items...)
		return fitting(n, list)
	case Count:
		var found value
		for _, item := range items {
			found.n += flag(item.equal(args[1])).n
		}
		return found
	case IndexOf:
		return value{n: int64(slices.IndexFunc(items, args[1].equal) + 1)}
	case Without:
		list := listOf(items...)
		if i := slices.IndexFunc(items, args[1].equal); i >= 0 {
			list.remove(i)
		}
		return list
	case Sum:
		var total value
		for _, item := range items {
			total.n = arithmetic(n, total.n, item.n)
		}
		return total
	case Any:
		return flag(slices.ContainsFunc(items, flag(true).equal))
	case All:
		return flag(!slices.ContainsFunc(items, flag(false).equal))
	case Least, Greatest:
		if len(items) == 0 {
			fail(n, EmptyList, 0, 0)
		}
		if n.Op == Least {
			return slices.MinFunc(items, value.compare)
		}
		return slices.MaxFunc(items, value.compare)
	case Sort:
		return e.sorted(n, args[0])
	case Reverse:
		return reversed(listOf(items...))
	case Highest:
		return first(count(n, args[1].n), reversed(e.sorted(n, args[0])))
	case Lowest:
		return first(count(n, args[1].n), e.sorted(n, args[0]))
	case Sets:
		return reversed(e.sorted(n, runs(e.sorted(n, args[0]).items)))
	}
	panic(fmt.Sprintf("ir: operation %d is not an expression", n.Op))
}

// sorted returns a new list, ascending.
func (e *Evaluator) sorted(n *Node, list value) value {
	e.work(n, list.size*bits.Len(uint(len(list.items))))
	list = list.clone()
	slices.SortFunc(list.items, value.compare)
	return list
}

// reversed turns round a list that is not shared.
func reversed(list value) value {
	slices.Reverse(list.items)
	return list
}

func first(n int64, list value) value {
	return listOf(list.items[:min(n, int64(len(list.items)))]...)
}

// runs returns the lengths of the runs of equal items.
func runs(items []value) value {
	lengths := newList(0)
	for i, item := range items {
		if i == 0 || !item.equal(items[i-1]) {
			lengths.add(value{})
		}
		lengths.items[len(lengths.items)-1].n++
	}
	return lengths
}
