package batch

import "github.com/tableodds/tableodds/sim/internal/lanes"

// sameInAll returns a row's value if the active lanes all have it. It looks only if that could save some work on the fields.
func (p *portable[T]) sameInAll(row *row[T], fields []lanes.Field, active []lane) (value int, ok bool) {
	first, differences := row[active[0]], T(0)
	switch {
	case row[active[len(active)-1]] != first:
		return 0, false
	case p.crowded():
		return int(first), isEverywhere(lanesOf(first), p.packed(row), p.active.mask())
	case len(fields) == 1:
		return 0, false
	}
	for _, l := range active {
		differences |= row[l] ^ first
	}
	return int(first), differences == 0
}

// atOnePlace does a Get or Put, a row at a time, for lanes that all name the same item.
func (p *portable[T]) atOnePlace(s *step[T], place int) {
	for _, f := range s.Fields {
		if s.From != nil {
			p.move(p.field(f), p.row(s.From.Word(place-1, f.Word)), f.Masked)
		} else {
			p.move(p.row(s.List.Word(place-1, f.Word)), p.field(f), true)
		}
	}
}

func (p *portable[T]) get(s *step[T], active []lane) {
	if place, ok := p.sameInAll(s.b, s.Fields, active); ok {
		p.atOnePlace(s, place)
		return
	}
	for _, f := range s.Fields {
		gather(p.field(f), s.b, p.cells[int(s.From.Word(0, f.Word))*pitch:], s.From.Stride*pitch, active)
	}
}

func (p *portable[T]) put(s *step[T], active []lane) {
	if place, ok := p.sameInAll(s.b, s.Fields, active); ok {
		p.atOnePlace(s, place)
		return
	}
	for _, f := range s.Fields {
		scatter(p.field(f), s.b, p.cells[int(s.List.Word(0, f.Word))*pitch:], s.List.Stride*pitch, active)
	}
}

// append writes before it looks for room, as a list has a spare item.
func (p *portable[T]) append(s *step[T], active []lane) []lane {
	list, length := s.List, p.row(s.List.Len)
	if items, ok := p.sameInAll(length, s.Fields, active); ok && items < list.Cap && p.crowded() {
		p.atOnePlace(s, items+1)
		countPacked(p.packed(length), p.active.mask())
		return active
	}
	first, stride := s.Fields[0], list.Stride*pitch
	room := push(p.field(first), length, p.cells[int(list.Word(0, first.Word))*pitch:], stride, list.Cap-1, active)
	for _, f := range s.Fields[1:] {
		scatter(p.field(f), length, p.cells[int(list.Word(0, f.Word))*pitch:], stride, active)
	}
	if room {
		return active
	}
	return p.eject(active, func(l lane) bool { return int(length[l]) > list.Cap })
}

//go:noinline
func gather[T word](d, place *row[T], cells []T, stride int, active []lane) {
	_, _ = d[0], place[0]
	for _, l := range active {
		d[l] = cells[(int(place[l])-1)*stride+int(l)]
	}
}

//go:noinline
func scatter[T word](a, place *row[T], cells []T, stride int, active []lane) {
	_, _ = a[0], place[0]
	for _, l := range active {
		cells[(int(place[l])-1)*stride+int(l)] = a[l]
	}
}

// push adds an item to each lane's list, and reports whether none had more than so many.
//
//go:noinline
func push[T word](a, length *row[T], cells []T, stride, most int, active []lane) bool {
	signs, _, _ := 0, a[0], length[0]
	for _, l := range active {
		items := int(length[l])
		cells[items*stride+int(l)], length[l], signs = a[l], T(items+1), signs|(most-items)
	}
	return signs >= 0
}
