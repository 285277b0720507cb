package ir

import "slices"

func (e *Evaluator) roller(n *Node) Roller {
	if e.Roller == nil {
		panic(stop{&Fault{n.Pos, "this is left to chance, but a fixed value is needed here"}})
	}
	return e.Roller
}

func (e *Evaluator) chance(n *Node, times, in value) value {
	if times.n < 0 || times.n > in.n || in.n < 1 {
		fail(n, BadChance, times.n, in.n)
	}
	result := flag(e.roller(n).Below(in.n) < times.n)
	e.watch(n, times, in, result)
	return result
}

func (e *Evaluator) roll(n *Node, args []value) value {
	e.diceArgs = e.diceArgs[:0]
	for _, arg := range args {
		e.diceArgs = append(e.diceArgs, arg.n)
	}
	if e.dieRolled == nil {
		e.dieRolled = func() { e.work(e.budget.running[len(e.budget.running)-1].node, workPerDie) }
	}
	e.begin(n) // rerolls and explosions are loops
	rolled, fault := e.roller(n).Roll(n, e.diceArgs, e.dieRolled)
	if fault != nil {
		panic(stop{fault})
	}
	e.end()
	result := load(rolled, n.Type)
	e.watch(n, result)
	return result
}

func (e *Evaluator) pick(n *Node, list value) value {
	if len(list.items) == 0 {
		fail(n, EmptyList, 0, 0)
	}
	item := list.items[e.roller(n).Below(int64(len(list.items)))]
	e.watch(n, item)
	return item
}

func (e *Evaluator) draw(n *Node) value {
	indexes := e.indexes(n.Args[0])
	wanted := int64(1)
	if n.Op == DrawMany {
		wanted = e.eval(n.Args[1]).n
	}
	drawn := newList(0)
	e.change(n, indexes, func(deck *value) {
		if left := int64(len(deck.items)); count(n, wanted) > left {
			fail(n, ShortDeck, wanted, left)
		}
		e.own(n, deck)
		for range wanted {
			e.work(n, 1+deck.size/2)
			item := deck.items[e.roller(n).Below(int64(len(deck.items)))]
			drawn.add(item)
			deck.remove(slices.IndexFunc(deck.items, item.equal))
		}
	})
	if n.Op == Draw {
		drawn = drawn.items[0]
	}
	e.watch(n, drawn)
	return drawn
}
