package native

import (
	"slices"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// A window is a stretch of code that reads an item out of a list, works on it and
// writes it back, as `squad[i] = heal(squad[i])` does. Copying a wide record both
// ways can cost more than the work, so inside a window its slots are the item's own
// words. They are copied only on the way out to the machine, and on the way back.
type window struct {
	start, end  int32 // its first Get, and its last Put
	gets, puts  int32 // the end of the first run, and the start of the second
	list, index code.Slot
	fields      map[code.Slot]int // the word of the item that each slot is
	slots       []code.Slot       // its keys
	spill, fill label             // subroutines, from the item to the slots and back; 0 until needed
}

// longestWindow bounds the search for each.
const longestWindow = 4000

func (t *translator) findWindows() []*window {
	c := t.code
	instrs, windows := c.Instrs, make([]*window, len(c.Instrs))
	// The first and last instructions that jump to each.
	first, last := slices.Repeat([]int32{int32(len(instrs))}, len(instrs)), make([]int32, len(instrs))
	for pc := range int32(len(instrs)) {
		if to, ok := t.target(&instrs[pc]); ok {
			first[to], last[to] = min(first[to], pc), pc
		}
	}
	for pc := int32(0); int(pc) < len(instrs); pc++ {
		if instrs[pc].Op != code.Get || c.Slots[instrs[pc].A].Stride < 2 {
			continue
		}
		w := t.windowAt(pc)
		closed := w.fields != nil
		for i := w.start + 1; closed && i <= w.end; i++ {
			isTarget := int(first[i]) < len(instrs)
			closed = !isTarget || w.gets <= i && i <= w.puts && w.gets <= first[i] && last[i] < w.puts
		}
		if pc = w.gets - 1; closed {
			for i := w.start; i <= w.end; i++ {
				windows[i] = w
			}
			pc = w.end
		}
	}
	return windows
}

// target returns where an instruction may jump. A table jumps over its region.
func (t *translator) target(in *code.Instr) (to int32, ok bool) {
	if in.Op == code.Fuse {
		return in.To + 1, t.table(in) != nil
	}
	return in.To, in.Op.Jumps()
}

// windowAt returns the window that starts at a Get. It has no fields if there is none.
func (t *translator) windowAt(start int32) *window {
	instrs := t.code.Instrs
	w := &window{start: start, gets: start, list: instrs[start].A, index: instrs[start].B}
	read := map[int32]code.Slot{}
	for ; instrs[w.gets].Op == code.Get && instrs[w.gets].A == w.list && instrs[w.gets].B == w.index; w.gets++ {
		in := &instrs[w.gets]
		if _, again := read[in.N]; again || in.D == w.index {
			w.gets++
			return w
		}
		read[in.N] = in.D
	}
	isPut := func(pc int32) bool {
		return instrs[pc].Op == code.Put && instrs[pc].D == w.list && instrs[pc].B == w.index
	}
	furthest := w.gets
	for w.puts = w.gets; !isPut(w.puts); w.puts++ {
		in := &instrs[w.puts]
		if w.disturbedBy(in) || w.puts-start > longestWindow {
			return w
		}
		if to, ok := t.target(in); ok {
			furthest = max(furthest, to)
		}
	}
	if furthest > w.puts {
		return w
	}
	fields, written := map[code.Slot]int{}, map[int32]bool{}
	for w.end = w.puts; isPut(w.end); w.end++ {
		in := &instrs[w.end]
		if written[in.N] {
			return w
		}
		written[in.N] = true
		if _, taken := fields[in.A]; read[in.N] == in.A && !taken {
			fields[in.A], w.slots = int(in.N), append(w.slots, in.A)
		}
	}
	// A slot that two of the Gets write is left as it is.
	for n, s := range read {
		if field, ok := fields[s]; ok && field != int(n) {
			return w
		}
	}
	if w.end--; len(fields) > 1 {
		w.fields = fields
	}
	return w
}

// disturbedBy reports whether an instruction could see that the item is changed early,
// or could leave the window by any way but its end or the end of the trial.
func (w *window) disturbedBy(in *code.Instr) (disturbed bool) {
	switch {
	case in.Op == code.Call, in.Op == code.Return, in.Op == code.Finish, in.Op.Jumps() && in.To < w.gets:
		return true
	case in.Op == code.Len:
		return in.D == w.index
	}
	in.Reads(func(s code.Slot) { disturbed = disturbed || s == w.list })
	in.Writes(func(s code.Slot) { disturbed = disturbed || s == w.list || s == w.index })
	return disturbed
}

// open points openItem at the window's item.
func (t *translator) open(w *window) {
	t.move(rdi, items(w.list))
	t.move(rsi, t.plainSlot(w.index))
	t.scale(rsi, t.stride(w.list))
	t.address(openItem, wordAt(rdi, rsi, -t.stride(w.list)))
}

// windowEdge writes the Gets and Puts at the two ends of a window.
func (t *translator) windowEdge(in *code.Instr) bool {
	w := t.windows[t.pc]
	if w == nil || w.gets <= t.pc && t.pc < w.puts {
		return false
	}
	if t.pc == w.start {
		t.open(w)
	}
	if in.Op == code.Get {
		t.move(t.slot(in.D), word(openItem, int(in.N)))
		return true
	}
	t.move(word(openItem, int(in.N)), t.slot(in.A))
	if t.pc == w.end {
		for _, s := range t.code.Live(w.end + 1) {
			t.move(t.plainSlot(s), t.slot(s))
		}
	}
	return true
}

// exit leaves instruction pc to the machine.
func (t *translator) exit(pc int32) {
	if w := t.windows[pc]; w != nil {
		if w.spill == 0 {
			w.spill = t.aside(func() {
				for _, s := range w.slots {
					t.move(t.plainSlot(s), word(openItem, w.fields[s]))
				}
				t.back()
			})
		}
		t.call(w.spill)
	}
	t.leave(pc)
}

// entry returns where Go comes in to run the current instruction.
func (t *translator) entry() label {
	pc, w := t.pc, t.windows[t.pc]
	inside := w != nil && pc != w.start
	if !inside && t.held == code.None {
		return label(pc)
	}
	if inside && w.fill == 0 {
		w.fill = t.aside(func() {
			t.open(w)
			for _, s := range w.slots {
				t.move(word(openItem, w.fields[s]), t.plainSlot(s))
			}
			t.back()
		})
	}
	held, tested := t.plainSlot(t.held), t.tested
	return t.aside(func() {
		if inside {
			t.call(w.fill)
		}
		t.move(rax, held)
		if tested != 0 {
			t.retest(tested)
		}
		t.jump(label(pc))
	})
}

// retest sets the flags so that a condition holds just when rax, a flag, is 1.
func (t *translator) retest(c condition) {
	switch c {
	case greater, notEqual:
		t.do(cmp, rax, imm(0))
	case equal, atLeast:
		t.do(cmp, rax, imm(1))
	case less, below:
		t.move(rcx, imm(0))
		t.do(cmp, rcx, rax)
	case atMost:
		t.move(rcx, imm(1))
		t.do(cmp, rcx, rax)
	}
}
