package native

import (
	"unsafe"

	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/machine"
	"github.com/tableodds/tableodds/sim/internal/rng"
)

func (t *translator) chance(in *code.Instr) bool {
	switch in.Op {
	case code.Die:
		t.below(t.slot(in.A))
		t.address(rax, plus(rdx, 1))
		t.result(in.D)
	case code.Chance:
		t.below(t.slot(in.B))
		t.do(cmp, rdx, t.slot(in.A))
		t.flagResult(in.D, less)
	case code.Draw:
		return t.draw(in)
	case code.Fuse:
		if table := t.table(in); table != nil {
			return t.lookUp(&t.code.Regions[in.N], table)
		}
	default:
		return false
	}
	return true
}

func (t *translator) table(fuse *code.Instr) *machine.Table {
	if t.tables == nil {
		return nil
	}
	return t.tables[fuse.N]
}

// random is Stream.Word, into rax. It uses rcx.
func (t *translator) random() {
	t.move(rax, s0)
	t.do(add, rax, s3)
	t.shift(rotate, rax, 23)
	t.do(add, rax, s0)
	t.move(rcx, s1)
	t.shift(shiftLeft, rcx, 17)
	t.do(xor, s2, s0)
	t.do(xor, s3, s1)
	t.do(xor, s1, s2)
	t.do(xor, s0, s3)
	t.do(xor, s2, rcx)
	t.shift(rotate, s3, 45)
}

// below is Stream.Below, into rdx. It uses rax and rcx.
func (t *translator) below(n operand) {
	if n.kind != number || n.n > rng.OneWord {
		t.do(cmp, t.stored(n), imm(rng.OneWord))
		t.jumpIf(above, t.handBack())
	}
	t.random()
	t.wideTimes(n)
}

// draw is Machine.Take for a bag: the last item fills the gap.
func (t *translator) draw(in *code.Instr) bool {
	if !t.code.Slots[in.D].Bag {
		return false
	}
	stride := len(in.Out)
	t.length(rsi, in.D)
	t.below(rsi)
	t.scale(rdx, stride)
	t.move(rsi, size(in.D))
	t.do(sub, rsi, imm(int64(stride)))
	t.move(size(in.D), rsi)
	t.move(rdi, items(in.D))
	for i, s := range in.Out {
		t.move(rax, wordAt(rdi, rdx, i))
		t.result(s)
		t.move(wordAt(rdi, rdx, i), wordAt(rdi, rsi, i))
	}
	return true
}

func addressOf(words []int64) operand {
	return imm(int64(uintptr(unsafe.Pointer(unsafe.SliceData(words)))))
}

// lookUp is Table.draw and Machine.Apply. With an empty cell it goes on into the region.
func (t *translator) lookUp(region *code.Region, table *machine.Table) bool {
	if len(region.Outputs) > 0 && int(region.Outputs[0]) < t.code.Lists {
		return false
	}
	inside := label(t.pc + 1)
	for i, s := range region.Inputs {
		t.move(rax, t.slot(s))
		if table.Low[i] != 0 {
			t.do(sub, rax, imm(table.Low[i]))
		}
		t.do(cmp, rax, imm(table.Size[i]))
		t.jumpIf(aboveOrEqual, inside)
		if i == 0 {
			t.move(rsi, rax)
		} else {
			t.times(rsi, imm(table.Size[i]))
			t.do(add, rsi, rax)
		}
	}
	t.move(rdi, addressOf(table.Data))
	if len(region.Inputs) == 0 {
		t.move(rsi, word(rdi, 0))
	} else {
		t.move(rsi, wordAt(rdi, rsi, 0))
	}
	t.do(cmp, rsi, imm(0))
	t.jumpIf(equal, inside)
	t.address(rsi, wordAt(rdi, rsi, 0))
	t.random()
	t.wideTimes(word(rsi, 0))
	t.times(rdx, imm(3))
	t.move(rcx, wordAt(rsi, rdx, 3))
	t.do(cmp, rax, wordAt(rsi, rdx, 1))
	t.moveIf(below, rcx, wordAt(rsi, rdx, 2))
	for i, s := range region.Sums {
		t.move(rax, wordAt(rdi, rcx, i))
		t.do(add, t.slot(s), rax)
		t.checkOverflow(region.SumNodes[i])
	}
	for i, s := range region.Outputs {
		t.move(t.slot(s), wordAt(rdi, rcx, len(region.Sums)+i))
	}
	t.jump(label(region.End + 1))
	return true
}
