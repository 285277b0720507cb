package batch

import (
	"context"
	"slices"
	"unsafe"

	"github.com/tableodds/tableodds/sim/internal/avx2"
	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/lanes"
	"github.com/tableodds/tableodds/sim/internal/rng"
)

// vector is the back end in AVX2 machine code.
type vector struct {
	grid[int16]
	machineCode        *avx2.Program
	profiling          int // batches, until the code is made again
	active, done, lost [avx2.Lanes]lane
}

// newVector returns nil if there can be no machine code.
func newVector(program *lanes.Program, plan *Plan) backEnd {
	v := &vector{profiling: 256}
	if plan.Played != nil {
		v.profiling = 3
	}
	v.init(program, plan)
	if !v.compile(nil) {
		return nil
	}
	return v
}

func (v *vector) compile(seen avx2.Profile) bool {
	makesBoxes := slices.ContainsFunc(v.Code.Instrs, func(in code.Instr) bool { return in.Op == code.Box || in.Op == code.BoxAdd })
	made := avx2.Compile(v.Program, func(in *lanes.Instr) (table []int16, grows bool) {
		if answers := v.answersTo(in.Source); answers != nil {
			table = *answers
		}
		return table, makesBoxes
	}, seen)
	if made == nil {
		return false
	}
	v.machineCode = made
	v.use(made.Cells(), avx2.Lanes, avx2.Lanes)
	for i := range v.dice {
		v.dice[i] = (*[avx2.Lanes]uint16)(unsafe.Pointer(&made.Grid[avx2.Dice+lanes.Row(i)]))[:]
	}
	return true
}

// begin makes the code again, once it has run enough to show which branches are worth skipping, and to repay that.
func (v *vector) begin(ctx context.Context, dice []rng.Trial, canStart bool) {
	if v.profiling--; v.profiling == 0 {
		v.compile(v.machineCode.Profile)
	}
	v.grid.begin(ctx, dice, canStart)
}

func (v *vector) run(pc int32) error {
	const fuelTank = 1 << 16 // steps between two looks at the context
	rows, loaded := v.machineCode.Grid, v.loaded
	rows[avx2.Active], rows[avx2.Ejected] = avx2.Row{}, avx2.Row{}
	v.mark(avx2.Active, loaded)
	var tank int64
	refuel := func() {
		tank = min(v.fuel, fuelTank)
		v.fuel -= tank
	}
	refuel()
	for exit := v.machineCode.Run(pc, &tank); ; exit = v.machineCode.Resume(exit, &tank) {
		if v.fuel += tank; exit.Reason == avx2.CallOut {
			v.serve(exit)
		}
		if v.fuel < 0 || exit.Reason == avx2.Refuel && v.ctx.Err() != nil {
			v.machineCode.Abandon()
			return v.abandon()
		}
		if exit.Reason == avx2.Finish {
			break
		}
		if exit.Reason == avx2.Refuel {
			refuel()
		} else {
			tank = min(tank, v.fuel)
			v.fuel -= tank
		}
	}
	active, unfit := &rows[avx2.Active], &rows[avx2.Ejected]
	if *active == allLanes && allSmall(unfit) { // as it nearly always is
		copy(v.fates[:], allFinished)
		return nil
	}
	for _, l := range loaded {
		if l %= avx2.Lanes; uint16(unfit[l]) >= code.Narrow {
			v.fates[l] = ejected
		} else if active[l] != 0 {
			v.fates[l] = finished
		}
	}
	return nil
}

var (
	allLanes    = avx2.Row(slices.Repeat([]int16{-1}, avx2.Lanes))
	allFinished = slices.Repeat([]fate{finished}, avx2.Lanes)
)

// allSmall reports whether every lane is under code.Narrow, as an unsigned number.
func allSmall(row *avx2.Row) bool {
	var bits uint64
	for _, four := range (*[avx2.Lanes / 4]uint64)(unsafe.Pointer(row)) {
		bits |= four
	}
	return bits&lanesOf(-code.Narrow) == 0
}

func (v *vector) mark(row lanes.Row, some []lane) {
	mask := &v.machineCode.Grid[row]
	if len(some) == avx2.Lanes {
		*mask = allLanes
		return
	}
	for _, l := range some {
		mask[l%avx2.Lanes] = -1
	}
}

// serve runs an instruction that the machine code leaves to Go.
func (v *vector) serve(exit *avx2.Exit) {
	in, active, rows := exit.Instr, v.machineCode.AppendActive(v.active[:0]), v.machineCode.Grid
	before := len(active)
	var done []lane
	if in.Op == code.Table {
		active, done = v.drawRegion(in.Source, active, v.done[:0])
	} else if active = v.callOut(in.Source, active); len(active) == before {
		return
	}
	if len(active)+len(done) < before {
		v.mark(avx2.Ejected, slices.DeleteFunc(v.machineCode.AppendActive(v.lost[:0]), func(l lane) bool { return v.fates[l] != ejected }))
	}
	rows[avx2.Active] = avx2.Row{}
	v.mark(avx2.Active, active)
	v.mark(exit.Leave, done)
}
