package batch

import (
	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/lanes"
)

// Two of the rows that are left to the back end.
const zeroRow, foundRow = 1, 2

// onLists runs an instruction that works on lists. The rarer kinds are left to the machine.
func (p *portable[T]) onLists(s *step[T], active []lane) []lane {
	single := s.From != nil && s.From.Stride == 1
	switch op := s.Op; {
	case op == code.Get:
		p.get(s, active)
	case op == code.Put:
		p.put(s, active)
	case op == code.Append:
		return p.append(s, active)
	case op == code.Copy:
		active = p.ifRoom(s.List, p.row(s.From.Len), nil, 0, active)
		p.copyList(s, active)
	case op == code.Extend:
		active = p.ifRoom(s.List, p.row(s.List.Len), p.row(s.From.Len), 0, active)
		p.extend(s.List, s.From, active)
	case op == code.Drop:
		p.drop(s.List, s.a, active)
	case op == code.Deal:
		return p.callOut(s.Source, p.ifRoom(s.From, s.a, nil, 0, active))
	case op == code.Draw && s.Bag:
		p.draw(s, active)
	case single && (op == code.Find || op == code.Count):
		p.search(s, active)
	case single && (op == code.Total || op == code.Extreme):
		return p.within(p.reduce(s, active), s.d, active)
	case op == code.Rank && s.From.Cap <= mostSorted:
		active = p.ifRoom(s.List, p.row(s.From.Len), nil, 0, active)
		p.rank(s, active)
	case single && s.Largest && s.List != s.From && p.largestSet(s, active):
	default:
		return p.callOut(s.Source, active)
	}
	return active
}

// start returns where a lane's list starts among the cells. Each word is a pitch after the last.
func start(list *lanes.List, l lane) int { return int(list.First)*pitch + int(l) }

// ifRoom ejects the lanes in which a list cannot hold a + b + more items. B may be nil.
func (p *portable[T]) ifRoom(list *lanes.List, a, b *row[T], more int, active []lane) []lane {
	if b == nil {
		b = p.row(zeroRow)
	}
	room, signs := list.Cap-more, 0
	for _, l := range active {
		signs |= room - int(a[l]) - int(b[l])
	}
	if signs >= 0 {
		return active
	}
	return p.eject(active, func(l lane) bool { return int(a[l])+int(b[l]) > room })
}

// longest returns the most items that a list has in any of some lanes.
func (p *portable[T]) longest(list *lanes.List, active []lane) int {
	length, most := p.row(list.Len), 0
	for _, l := range active {
		most = max(most, int(length[l]))
	}
	return most
}

// copyList goes row by row to the end of the longest. What it copies past the end of a shorter one is never read.
func (p *portable[T]) copyList(s *step[T], active []lane) {
	for word := range lanes.Row(p.longest(s.From, active) * s.From.Stride) {
		p.move(p.row(s.List.First+word), p.row(s.From.First+word), s.Masked)
	}
	p.move(p.row(s.List.Len), p.row(s.From.Len), s.Masked)
}

func (p *portable[T]) extend(list, more *lanes.List, active []lane) {
	cells, length, added, stride := p.cells, p.row(list.Len), p.row(more.Len), list.Stride*pitch
	for _, l := range active {
		to, from := start(list, l)+int(length[l])*stride, start(more, l)
		for end := from + int(added[l])*stride; from < end; to, from = to+pitch, from+pitch {
			cells[to] = cells[from]
		}
		length[l] += added[l]
	}
}

func (p *portable[T]) drop(list *lanes.List, count *row[T], active []lane) {
	cells, length, stride := p.cells, p.row(list.Len), list.Stride*pitch
	for _, l := range active {
		to, gap := start(list, l), int(count[l])*stride
		length[l] -= count[l]
		for end := to + int(length[l])*stride; gap > 0 && to < end; to += pitch {
			cells[to] = cells[to+gap]
		}
	}
}

// draw takes an item from a bag, whose last item fills the gap.
func (p *portable[T]) draw(s *step[T], active []lane) {
	index := p.row(foundRow)
	cells, length, stride := p.cells, p.row(s.List.Len), s.List.Stride*pitch
	p.roll(index, length, false, active)
	for _, f := range s.Fields {
		d, first := p.row(f.Row), int(s.List.Word(-1, f.Word))*pitch
		for _, l := range active {
			drawn := &cells[first+int(index[l])*stride+int(l)]
			d[l], *drawn = *drawn, cells[first+int(length[l])*stride+int(l)]
		}
	}
	for _, l := range active {
		length[l]--
	}
}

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

// reduce does a Total or an Extreme, and returns the spread that within needs.
func (p *portable[T]) reduce(s *step[T], active []lane) T {
	cells, length := p.cells, p.row(s.From.Len)
	var spread int64
	for _, l := range active {
		at := start(s.From, l)
		end, n := at+int(length[l])*pitch, int64(0)
		switch {
		case s.Op == code.Total:
			for ; at < end; at += pitch {
				n += int64(cells[at])
			}
		case s.Cond == code.Gt:
			for n = -p.Limit; at < end; at += pitch {
				n = max(n, int64(cells[at]))
			}
		default:
			for n = p.Limit; at < end; at += pitch {
				n = min(n, int64(cells[at]))
			}
		}
		n = min(max(n, -p.Limit), p.Limit)
		s.d[l], spread = T(n), spread|(n^n>>63)
	}
	return T(spread)
}

// mostSorted is the longest list that is sorted in lanes, where the work grows as its square.
const mostSorted = 24

// rank sorts by exchanging whole rows, after filling short lists with what sorts last.
func (p *portable[T]) rank(s *step[T], active []lane) {
	length, kept, items, last := p.row(s.From.Len), p.row(s.List.Len), p.longest(s.From, active), p.limit
	if s.Cond == code.Gt {
		last = -last
	}
	for item := range items {
		to, from := p.row(s.List.Word(item, 0)), p.row(s.From.Word(item, 0))
		for _, l := range active {
			to[l] = last ^ (last^from[l])&-flag[T](T(item) < length[l])
		}
	}
	lower(kept, length, s.b, active)
	for place := range min(p.longest(s.List, active), items-1) {
		for other := place + 1; other < items; other++ {
			low, high := p.row(s.List.Word(place, 0)), p.row(s.List.Word(other, 0))
			if s.Cond == code.Gt {
				low, high = high, low
			}
			for _, l := range active {
				x, y := int(low[l]), int(high[l])
				excess := (y - x) & ((y - x) >> 63)
				low[l], high[l] = T(x+excess), T(y-excess)
			}
		}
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
