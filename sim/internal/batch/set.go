package batch

import (
	"encoding/binary"
	"math/bits"
)

// A bitmap has a bit for each lane. Its order suits rows that are read four lanes to a
// uint64: each of its words covers 16 of those, and has a quarter for each of their lanes.
type bitmap [maxLanes / 64]uint64

// firstLanes has, for each byte of a bitmap, the lanes that it would stand for as the
// first byte, packed as bytes. Lanes are listed a byte at a time, with no branch.
var firstLanes = func() (table [256]uint64) {
	for eight := range table {
		for bit := 7; bit >= 0; bit-- {
			if eight>>bit&1 != 0 {
				table[eight] = table[eight]<<8 | uint64(4*bit)
			}
		}
	}
	return table
}()

var bitOf = func() (table [64]uint64) {
	for l := range table {
		table[l] = 1 << (l%4*16 + l/4)
	}
	return table
}()

func (b *bitmap) add(some []lane) {
	for _, l := range some {
		b[l/64] |= bitOf[l%64]
	}
}

//go:noinline
func (b *bitmap) list(lanes *[maxLanes + 8]lane) {
	const eachByte = 0x0101_0101_0101_0101
	var n uint8 // it wraps only after the last lane
	for word, left := range b {
		for first := uint64(64*word) * eachByte; left != 0; first, left = first+eachByte, left>>16 {
			low, high := uint8(left), uint8(left>>8)
			binary.LittleEndian.PutUint64(lanes[n:], first+firstLanes[low])
			n += ones[low]
			binary.LittleEndian.PutUint64(lanes[n:], first+32*eachByte+firstLanes[high])
			n += ones[high]
		}
	}
}

var ones = func() (table [256]uint8) {
	for eight := range table {
		table[eight] = uint8(bits.OnesCount(uint(eight)))
	}
	return table
}()

func (b *bitmap) count() int {
	return bits.OnesCount64(b[0]) + bits.OnesCount64(b[1]) + bits.OnesCount64(b[2]) + bits.OnesCount64(b[3])
}

// A group is the lanes that wait at a label: some in a list, in no order, and some in a bitmap.
type group struct {
	count  int
	mapped bool
	bitmap
	lanes [maxLanes]lane
}

func (g *group) list() []lane { return g.lanes[:g.count] }

// A set is the active lanes, in whichever forms have been asked for since they last changed.
type set struct {
	count                  int
	listed, mapped, masked bool
	bitmap                 bitmap
	lanes                  [maxLanes + 8]lane
	ones, scratch          packedRow
}

func (s *set) list() []lane {
	if !s.listed {
		s.bitmap.list(&s.lanes)
		s.listed = true
	}
	return s.lanes[:s.count]
}

func (s *set) bits() *bitmap {
	if !s.mapped {
		s.bitmap, s.mapped = bitmap{}, true
		s.bitmap.add(s.list())
	}
	return &s.bitmap
}

// mask returns a row with all ones in the active lanes.
func (s *set) mask() *packedRow {
	if !s.masked {
		for word, left := range s.bits() {
			part := (*[16]uint64)(s.ones[16*word:])
			for i := range part {
				part[i], left = left&lowBits*0xffff, left>>1
			}
		}
		s.masked = true
	}
	return &s.ones
}

// keep leaves only the lanes that are now at the front of the list.
func (s *set) keep(front []lane) {
	if len(front) != s.count {
		s.count, s.listed, s.mapped, s.masked = len(front), true, false, false
	}
}

// remapped takes note of a change to the bitmap.
func (s *set) remapped() {
	if count := s.bitmap.count(); count != s.count {
		s.count, s.listed, s.masked = count, false, false
	}
}

// join makes the lanes of a group active.
func (s *set) join(g *group) {
	if !g.mapped && s.listed && (!s.mapped || s.count < crowd) {
		s.keep(append(s.list(), g.list()...))
	} else {
		all := s.bits()
		for word := range all {
			all[word] |= g.bitmap[word]
		}
		all.add(g.list())
		s.remapped()
	}
	g.clear()
}

func (g *group) clear() { g.count, g.mapped, g.bitmap = 0, false, bitmap{} }

// leave makes all the lanes wait in a group.
func (s *set) leave(g *group) {
	if s.mapped && (!s.listed || s.count >= crowd) {
		s.send(s.bitmap, g)
		return
	}
	g.count += copy(g.lanes[g.count:], s.list())
	s.keep(nil)
}

// send makes those of the lanes wait in a group that are in a bitmap.
func (s *set) send(leaving bitmap, g *group) {
	var moved uint64
	for word, all := range s.bits() {
		gone := all & leaving[word]
		s.bitmap[word], g.bitmap[word], moved = all^gone, g.bitmap[word]|gone, moved|gone
	}
	if moved != 0 {
		g.mapped = true
		s.remapped()
	}
}
