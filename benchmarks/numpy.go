package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
)

// findNumPy returns a Python that has NumPy, or "". Debian's is often not the first on the path.
func (b *bench) findNumPy() string {
	for _, python := range []string{"python3", "/usr/bin/python3", "python"} {
		if exec.CommandContext(b.ctx, python, "-c", "import numpy").Run() == nil {
			return python
		}
	}
	return ""
}

type numPyRun struct {
	Seconds float64
	Tallies map[string][]int64 // as the hand-written loop counts them
}

func (b *bench) runNumPy(python string, w workload, trials int64) (run numPyRun, err error) {
	script := filepath.Join(b.root, "benchmarks", "workloads", "vectorised.py")
	out, err := exec.CommandContext(b.ctx, python, script, w.name, strconv.FormatInt(trials, 10)).CombinedOutput()
	if err != nil {
		return run, fmt.Errorf("NumPy on %s: %w\n%s", w.name, err, out)
	}
	err = json.Unmarshal(out, &run)
	return run, err
}

// numPyRate is trials a second by the script's own clock, so Python's start-up is not held against it.
func (b *bench) numPyRate(python string, w workload) (float64, error) {
	trials := b.scaled(w.trials / 10)
	seconds, err := b.best(func() (float64, error) {
		run, err := b.runNumPy(python, w, trials)
		return run.Seconds, err
	})
	return float64(trials) / seconds, err
}
