// Package serial runs jobs one after another, without making whoever adds them wait.
package serial

import "sync"

// Queue runs its jobs in order. It holds a goroutine only while it has work.
type Queue struct {
	// Workers counts that goroutine, so that an owner of many queues can wait for them all.
	Workers *sync.WaitGroup

	mu      sync.Mutex
	jobs    []func()
	running bool
}

// Add queues a job.
func (q *Queue) Add(job func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = append(q.jobs, job)
	if !q.running {
		q.running = true
		q.Workers.Go(q.run)
	}
}

func (q *Queue) run() {
	for {
		q.mu.Lock()
		jobs := q.jobs
		q.jobs, q.running = nil, len(jobs) > 0
		q.mu.Unlock()
		if len(jobs) == 0 {
			return
		}
		for _, job := range jobs {
			job()
		}
	}
}
