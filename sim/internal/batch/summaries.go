package batch

import "github.com/tableodds/tableodds/sim/internal/code"

// search does a Find or a Count, row by row.
func (p *portable[T]) search(s *step[T], active []lane) {
	found := p.row(foundRow)
	clear(found[:p.trials])
	length, wanted := p.row(s.From.Len), p.row(s.Fields[0].Row)
	for item := p.longest(s.From, active); item > 0; item-- {
		row, place := p.row(s.From.Word(item-1, 0)), T(item)
		if s.Op == code.Count {
			for _, l := range active {
				found[l] += flag[T](row[l] == wanted[l]) & flag[T](place <= length[l])
			}
			continue
		}
		for _, l := range active {
			found[l] ^= (found[l] ^ place) & -(flag[T](row[l] == wanted[l]) & flag[T](place <= length[l]))
		}
	}
	p.move(s.d, found, s.Masked)
}

// reduce does a Total or an Extreme: row by row as far as every lane has items, and then lane by lane.
func (p *portable[T]) reduce(s *step[T], active []lane) []lane {
	result, length := p.row(foundRow), p.row(s.From.Len)
	each, first := step[T]{op: code.Add, checked: true, d: result, a: result}, p.row(zeroRow)
	if s.Op == code.Extreme {
		each.op, each.checked, first = code.Min, false, p.row(s.From.First)
		if s.Cond == code.Gt {
			each.op = code.Max
		}
	}
	p.move(result, first, false)
	shortest, longest := p.span(length, active)
	for item := flag[int](s.Op == code.Extreme); item < shortest && p.active.count > 0; item++ {
		each.b = p.row(s.From.Word(item, 0))
		p.applyToActive(&each)
	}
	if active = p.active.list(); shortest < longest {
		p.keep(p.within(reduceRest(each.op, result, length, shortest, p.cells[int(s.From.First)*pitch:], p.Limit, active), result, active))
	}
	p.move(s.d, result, s.Masked)
	return p.active.list()
}

// reduceRest takes in each lane's items after so many, and returns the spread that within needs.
func reduceRest[T word](op code.Op, result, length *row[T], done int, cells []T, limit int64, active []lane) T {
	var spread int64
	for _, l := range active {
		n := int64(result[l])
		for at, end := done*pitch+int(l), int(length[l])*pitch; at < end; at += pitch {
			switch item := int64(cells[at]); op {
			case code.Add:
				n += item
			case code.Max:
				n = max(n, item)
			default:
				n = min(n, item)
			}
		}
		n = min(max(n, -limit), limit)
		result[l], spread = T(n), spread|(n^n>>63)
	}
	return T(spread)
}

// mostSorted is the longest list that is sorted in lanes, where the work grows as its square.
const mostSorted = 24

// rank sorts by exchanging whole rows, after filling short lists with what sorts last.
func (p *portable[T]) rank(s *step[T], active []lane) {
	length, kept, last := p.row(s.From.Len), p.row(s.List.Len), p.limit
	if s.Cond == code.Gt {
		last = -last
	}
	shortest, items := p.span(length, active)
	for item := range items {
		to, from := p.row(s.List.Word(item, 0)), p.row(s.From.Word(item, 0))
		if item >= shortest {
			for _, l := range active {
				to[l] = last ^ (last^from[l])&-flag[T](T(item) < length[l])
			}
		} else if to != from {
			p.move(to, from, s.Masked)
		}
	}
	lower(kept, length, s.b, active)
	for place := range min(p.longest(s.List, active), items-1) {
		for other := place + 1; other < items; other++ {
			low, high := p.row(s.List.Word(place, 0)), p.row(s.List.Word(other, 0))
			if s.Cond == code.Gt {
				low, high = high, low
			}
			if p.crowded() {
				orderPacked(p.packed(low), p.packed(high), p.active.mask())
			} else {
				order(low, high, active)
			}
		}
	}
}

//go:noinline
func order[T word](low, high *row[T], active []lane) {
	_, _ = low[0], high[0]
	for _, l := range active {
		x, y := int(low[l]), int(high[l])
		excess := (y - x) & ((y - x) >> 63)
		low[l], high[l] = T(x+excess), T(y-excess)
	}
}

// largestSet does a Sets of which only the first is wanted. It declines items that are not all small.
func (p *portable[T]) largestSet(s *step[T], active []lane) bool {
	const kinds = 64
	cells, length, sets, first := p.cells, p.row(s.From.Len), p.row(s.List.Len), p.row(s.List.First)
	for _, l := range active {
		var counts [kinds]uint16
		var largest, seen int
		for at, end := start(s.From, l), start(s.From, l)+int(length[l])*pitch; at < end; at += pitch {
			item := int(cells[at])
			counts[item&(kinds-1)]++
			largest, seen = max(largest, int(counts[item&(kinds-1)])), seen|item
		}
		if uint(seen) >= kinds || length[l] > 1<<14 {
			return false
		}
		first[l], sets[l] = T(largest), T(min(largest, 1))
	}
	return true
}
