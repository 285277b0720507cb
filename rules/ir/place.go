package ir

// indexes evaluates the indexes of a place, from the outside in.
func (e *Evaluator) indexes(place *Node) []value {
	switch place.Op {
	case Field:
		return e.indexes(place.Args[0])
	case Item:
		outer := e.indexes(place.Args[0])
		return append(outer, e.eval(place.Args[1]))
	}
	return nil
}

// position checks an index of an Item node, and returns it counting from 0.
func position(n *Node, list value, index int64) int {
	if index < 1 || index > int64(len(list.items)) {
		fail(n, BadIndex, index, int64(len(list.items)))
	}
	return int(index - 1)
}

// own makes the box in a local, item or field safe to change.
func (e *Evaluator) own(n *Node, v *value) {
	if v.holders > 1 {
		e.work(n, len(v.items))
		v.set(v.clone())
	}
}

// locate returns a place, and the boxes that it is inside, now safe to change.
func (e *Evaluator) locate(place *Node, indexes []value) (*value, []*box) {
	if place.Op == Local {
		return &e.locals[place.Index], nil
	}
	outer := indexes
	if place.Op == Item {
		outer = indexes[:len(indexes)-1]
	}
	parent, around := e.locate(place.Args[0], outer)
	e.own(place, parent)
	i := place.Index
	if place.Op == Item {
		i = position(place, *parent, indexes[len(outer)].n)
	}
	return &parent.items[i], append(around, parent.box)
}

// change lets edit change the place of an assignment or draw, and returns what is then there.
func (e *Evaluator) change(n *Node, indexes []value, edit func(*value)) value {
	target, around := e.locate(n.Args[0], indexes)
	before := target.weight()
	edit(target)
	for _, b := range around {
		b.size += target.weight() - before
		fitting(n, value{box: b})
	}
	return fitting(n, *target)
}

func (e *Evaluator) assign(n *Node) {
	indexes := e.indexes(n.Args[0])
	var now value
	if n.Op == Set && n.Args[1].Op == Join {
		now = e.setJoined(n, indexes)
	} else {
		operand := e.eval(n.Args[1]).hold()
		now = e.change(n, indexes, func(target *value) {
			switch {
			case n.Op == Set:
				target.set(operand)
			case target.box != nil:
				e.extend(n, target, operand)
			default:
				target.n = arithmetic(n, target.n, operand.n)
			}
		})
		operand.release()
	}
	if e.Watch != nil {
		e.watch(n, append(indexes, now)...)
	}
}

// setJoined is `place = a + b + …`. It stores a and appends the others, so that
// `xs = xs + [x]` has no need to copy xs.
func (e *Evaluator) setJoined(n *Node, indexes []value) value {
	mark := len(e.stack)
	e.pushJoined(n.Args[1])
	parts := e.stack[mark:]
	now := e.change(n, indexes, func(target *value) {
		target.set(parts[0])
		parts[0].release()
		parts[0] = value{}
		for _, part := range parts[1:] {
			e.extend(n, target, part)
		}
	})
	e.pop(mark)
	return now
}

// pushJoined pushes the lists of `a + b + …`, and returns their size when joined.
func (e *Evaluator) pushJoined(n *Node) int {
	if n.Op != Join {
		return e.push(n).size
	}
	size := e.pushJoined(n.Args[0]) + e.push(n.Args[1]).size
	if size > MaxItems {
		fail(n, TooManyItems, 0, 0)
	}
	return size
}

func (e *Evaluator) extend(n *Node, list *value, more value) {
	e.own(n, list)
	e.work(n, len(more.items))
	list.add(more.items...)
}
