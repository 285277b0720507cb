package workbench_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/tableodds/tableodds/reports/workbench"
)

func ExampleServe() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	err := workbench.Serve(ctx, workbench.Options{
		Folder: ".",
		Ready: func(url string) {
			fmt.Println("on loopback:", strings.HasPrefix(url, "http://127.0.0.1:"))
			stop() // a real program would open the page, and stop on an interrupt
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: on loopback: true
}
