package docs

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// recipeFolder holds the files of sharding.md, its scripts among them.
func recipeFolder(t *testing.T) folder {
	dir := newFolder(t)
	_, blocks := readPage(t, "sharding.md")
	for _, b := range blocks {
		if b.file != "" {
			dir.save(b.file, b.text())
		}
	}
	return dir
}

// mustEqualWholeRun runs a script that writes whole.json, and compares that with one undivided run.
func mustEqualWholeRun(t *testing.T, dir folder, script string) {
	script += "\ntableodds run siege.odds --variant all -n 1M --out undivided.json\ncmp whole.json undivided.json"
	if output, err := dir.shell(script, "TRIALS=1M", "HOME="+dir.path); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestGNUParallelRecipe(t *testing.T) {
	if _, err := exec.LookPath("parallel"); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal("CI must run this recipe: install GNU parallel")
		}
		t.Skip("GNU parallel is not installed")
	}
	mustEqualWholeRun(t, recipeFolder(t), "sh -e spread.sh")
}

// Slurm itself is not needed: all that it gives a task is these variables.
func TestSlurmRecipe(t *testing.T) {
	script := ""
	for task := 1; task <= 8; task++ {
		script += fmt.Sprintf("SLURM_ARRAY_TASK_ID=%d SLURM_CPUS_PER_TASK=2 sh -e siege.sbatch\n", task)
	}
	mustEqualWholeRun(t, recipeFolder(t), script+"tableodds merge part-*.json --out whole.json")
}
