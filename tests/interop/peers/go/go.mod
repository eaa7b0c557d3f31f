module peer

go 1.27

require (
	github.com/a2aproject/a2a-go/v2 v2.8.0
	google.golang.org/grpc v1.83.2
)
