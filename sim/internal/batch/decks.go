package batch

import (
	"slices"
	"unsafe"

	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/lanes"
	"github.com/tableodds/tableodds/sim/internal/rng"
)

// A pile is one lane's list, where it lies in the grid.
type pile[T word] struct {
	length        *T
	cells         []T
	pitch, stride int
}

func (g *grid[T]) pile(list *lanes.List, l lane) pile[T] {
	return pile[T]{g.cell(list.Len, l), g.cells[int(list.First)*g.pitch+int(l):], g.pitch, list.Stride}
}

func (p *pile[T]) word(item, word int) *T { return &p.cells[(item*p.stride+word)*p.pitch] }

// remove takes out the first item that is equal to one, if there is any.
func (p *pile[T]) remove(wanted []T) {
	cells, pitch, next := p.cells, p.pitch, p.stride*p.pitch
	end := int(*p.length) * next
search:
	for at := 0; at < end; at += next {
		for word, n := range wanted {
			if cells[at+word*pitch] != n {
				continue search
			}
		}
		for ; at < end-next; at += pitch {
			cells[at] = cells[at+next]
		}
		*p.length--
		return
	}
}

// draw takes out a random item, as the machine would, and leaves it in drawn.
func (p *pile[T]) draw(drawn []T, bag bool, dice *rng.Trial) {
	item, last := int(dice.Below(uint64(*p.length))), int(*p.length)-1
	for word := range drawn {
		if drawn[word] = *p.word(item, word); bag {
			*p.word(item, word) = *p.word(last, word)
		}
	}
	if bag {
		*p.length--
	} else {
		p.remove(drawn)
	}
}

func (p *pile[T]) reverse() {
	cells, pitch, next := p.cells, p.pitch, p.stride*p.pitch
	for low, high := 0, (int(*p.length)-1)*next; low < high; low, high = low+next, high-next {
		for word := 0; word < next; word += pitch {
			cells[low+word], cells[high+word] = cells[high+word], cells[low+word]
		}
	}
}

// rearranger does a Draw, Remove or Reverse.
func (g *grid[T]) rearranger(in *code.Instr) task {
	list, bag := g.Lists[in.D], g.Code.Slots[in.D].Bag
	item := make([]T, list.Stride)
	return func(active []lane) []lane {
		for _, l := range active {
			switch deck := g.pile(list, l); in.Op {
			case code.Reverse:
				deck.reverse()
			case code.Remove:
				for word, s := range in.In {
					item[word] = *g.cell(g.Words[s], l)
				}
				deck.remove(item)
			default:
				dice := g.diceOf(l)
				deck.draw(item, bag, &dice)
				g.setDice(l, dice)
				for word, s := range in.Out {
					*g.cell(g.Words[s], l) = item[word]
				}
			}
		}
		return active
	}
}

// dealer takes each lane's hand, which starts empty, from its deck.
func (g *grid[T]) dealer(in *code.Instr) task {
	deck, hand, count, bag := *g.Lists[in.D], *g.Lists[in.Out[0]], g.Words[in.A], g.Code.Slots[in.D].Bag
	item := make([]T, deck.Stride)
	return func(active []lane) []lane {
		wanted := g.cellsOf(count)
		if tooMany := func(l lane) bool { return int(wanted[l]) > hand.Cap }; slices.ContainsFunc(active, tooMany) {
			active = g.eject(active, tooMany)
		}
		if bag && deck.Stride == 1 && deck.Cap <= rng.FewFaces {
			g.dealWords(&deck, &hand, wanted, active)
			return active
		}
		for _, l := range active {
			from, to, dice, cards := g.pile(&deck, l), g.pile(&hand, l), g.diceOf(l), wanted[l]
			for place := range int(cards) {
				from.draw(item, bag, &dice)
				for word, n := range item {
					*to.word(place, word) = n
				}
			}
			*to.length = cards
			g.setDice(l, dice)
		}
		return active
	}
}

// dealWords deals from a bag of words, which is most decks.
func (g *grid[T]) dealWords(deck, hand *lanes.List, wanted []T, active []lane) {
	held, dealt, decks, hands := g.cellsOf(deck.Len), g.cellsOf(hand.Len), g.cellsOf(deck.First), g.cellsOf(hand.First)
	pitch := uintptr(g.pitch) * unsafe.Sizeof(wanted[0])
	for _, l := range active {
		left, cards := held[l], wanted[l]
		held[l], dealt[l] = left-cards, cards
		g.setDice(l, dealOne[T](unsafe.Pointer(&decks[l]), unsafe.Pointer(&hands[l]), pitch, uint32(left), uint32(left-cards), g.diceOf(l)))
	}
}

// dealOne deals until so many cards are kept. Pointers leave registers enough for the dice, which slices do not.
//
//go:noinline
func dealOne[T word](deck, hand unsafe.Pointer, pitch uintptr, left, kept uint32, dice rng.Trial) rng.Trial {
	a, b, c, counter := dice.A, dice.B, dice.C, dice.Counter // a struct would stay in memory
	for left > kept {
		var next uint16
		next, a, b, c = rng.Step(a, b, c, counter)
		counter++
		product := uint32(next) * left
		if uint16(product) < uint16(left) && uint16(product) < -uint16(left)%uint16(left) {
			continue
		}
		left--
		drawn := (*T)(unsafe.Add(deck, uintptr(product>>16)*pitch))
		*(*T)(hand), *drawn = *drawn, *(*T)(unsafe.Add(deck, uintptr(left)*pitch))
		hand = unsafe.Add(hand, pitch)
	}
	return rng.Trial{A: a, B: b, C: c, Counter: counter}
}
