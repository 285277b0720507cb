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
		active = p.ifRoom(s.List, p.row(s.From.Len), nil, active)
		p.copyList(s, active)
	case op == code.Extend:
		active = p.ifRoom(s.List, p.row(s.List.Len), p.row(s.From.Len), active)
		p.extend(s.List, s.From, active)
	case op == code.Fill:
		active = p.ifRoom(s.List, s.a, nil, active)
		p.fill(s, active)
	case op == code.Drop:
		p.drop(s.List, s.a, active)
	case op == code.Draw && s.Bag:
		p.draw(s, active)
	case single && (op == code.Find || op == code.Count):
		p.search(s, active)
	case single && (op == code.Total || op == code.Extreme):
		return p.reduce(s, active)
	case op == code.Rank && s.From.Cap <= mostSorted:
		active = p.ifRoom(s.List, p.row(s.From.Len), nil, active)
		p.rank(s, active)
	case single && s.Largest && s.List != s.From && p.largestSet(s, active):
	default:
		return p.callOut(s.Source, active)
	}
	return active
}

// start returns where a lane's list starts among the cells. Each word is a pitch after the last.
func start(list *lanes.List, l lane) int { return int(list.First)*pitch + int(l) }

// ifRoom ejects the lanes in which a list cannot hold a + b items. B may be nil.
func (p *portable[T]) ifRoom(list *lanes.List, a, b *row[T], active []lane) []lane {
	if b == nil {
		b = p.row(zeroRow)
	}
	room, signs := list.Cap, 0
	for _, l := range active {
		signs |= room - int(a[l]) - int(b[l])
	}
	if signs >= 0 {
		return active
	}
	p.keep(p.eject(active, func(l lane) bool { return int(a[l])+int(b[l]) > room }))
	return p.active.list()
}

// span returns the least and the most that a row has in any of some lanes.
func (p *portable[T]) span(r *row[T], active []lane) (least, most int) {
	if len(active) > 0 && p.crowded() && isEverywhere(lanesOf(r[active[0]]), p.packed(r), p.active.mask()) {
		return int(r[active[0]]), int(r[active[0]])
	}
	least = int(p.limit)
	for _, l := range active {
		least, most = min(least, int(r[l])), max(most, int(r[l]))
	}
	return min(least, most), most
}

// longest returns the most items that a list has in any of some lanes.
func (p *portable[T]) longest(list *lanes.List, active []lane) int {
	_, most := p.span(p.row(list.Len), active)
	return most
}

// fill, like copyList, goes to the end of the longest.
func (p *portable[T]) fill(s *step[T], active []lane) {
	_, items := p.span(s.a, active)
	for item := range items {
		for _, f := range s.Fields {
			p.move(p.row(s.List.Word(item, f.Word)), p.row(f.Row), s.Masked)
		}
	}
	p.move(p.row(s.List.Len), s.a, s.Masked)
}

// copyList goes row by row to the end of the longest. What it copies past the end of a shorter one is never read.
func (p *portable[T]) copyList(s *step[T], active []lane) {
	for word := range lanes.Row(p.longest(s.From, active) * s.From.Stride) {
		p.move(p.row(s.List.First+word), p.row(s.From.First+word), s.Masked)
	}
	p.move(p.row(s.List.Len), p.row(s.From.Len), s.Masked)
}

// extend copies four words at a time, so that most lanes take as many turns. It may go on into the lists' spare rows.
func (p *portable[T]) extend(list, more *lanes.List, active []lane) {
	cells, length, added, stride := p.cells, p.row(list.Len), p.row(more.Len), list.Stride*pitch
	for _, l := range active {
		to, from := start(list, l)+int(length[l])*stride, start(more, l)
		for end := from + int(added[l])*stride; from < end; to, from = to+4*pitch, from+4*pitch {
			d, a := (*row[T])(cells[to:]), (*row[T])(cells[from:])
			d[0], d[pitch], d[2*pitch], d[3*pitch] = a[0], a[pitch], a[2*pitch], a[3*pitch]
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
