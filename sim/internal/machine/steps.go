package machine

import (
	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/code"
)

// fuelTank is the steps between two looks at the context: well under a millisecond.
const fuelTank = 1 << 16

// charge counts the steps of work on so many words. The limit is looked at by the
// next loop or call, as code without either is sure to end.
func (m *Machine) charge(words int) { m.Fuel -= int64(1 + words/16) }

// Steps returns the steps taken since Reset.
func (m *Machine) Steps() int64 { return m.maxSteps - m.reserve - m.Fuel }

// refuel reports whether the trial may go on from the Tick or Call at pc.
func (m *Machine) refuel(pc int32) bool {
	left := m.reserve + m.Fuel
	if m.Err = m.Context.Err(); m.Err != nil {
		return false
	}
	switch {
	case m.blame != nil:
		m.blame.see(&m.Code.Instrs[pc], m.depth)
		m.Fuel, m.reserve = 0, left
	case left < 0:
		m.Err = m.endless(pc)
	default:
		m.Fuel = min(left, fuelTank)
		m.reserve = left - m.Fuel
	}
	return left >= 0
}

// A blame is the outermost loop seen to be still turning.
type blame struct {
	loop         *ir.Node
	calls, loops int64
}

func (b *blame) see(in *code.Instr, calls int64) {
	loops := int64(in.Depth)
	if b.loop == nil || in.Op == code.Tick && (calls < b.calls || calls == b.calls && loops < b.loops) {
		*b = blame{in.Node, calls, loops}
	}
}

// endless words the fault of a trial that is out of steps. They may well have run
// out in an innocent inner loop, so it plays on a while to see which is the cause.
func (m *Machine) endless(pc int32) *ir.Fault {
	const stepsWatched = 1 << 20
	in := &m.Code.Instrs[pc]
	m.blame = new(blame)
	m.blame.see(in, m.depth)
	m.Fuel, m.reserve = 0, min(stepsWatched, m.maxSteps+1000)
	if in.Op == code.Call {
		pc = in.To
	}
	m.Run(pc + 1)
	loop := m.blame.loop
	m.blame, m.Fuel, m.reserve = nil, 0, 0
	return loop.Fault(ir.TooManySteps, m.maxSteps, 0)
}
