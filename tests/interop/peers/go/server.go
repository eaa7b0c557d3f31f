package main

import (
	"context"
	"iter"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/a2aproject/a2a-go/v2/a2a"
	a2agrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v1"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"google.golang.org/grpc"
)

type echoExecutor struct{}

func (echoExecutor) Execute(ctx context.Context, execCtx *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		if execCtx.StoredTask == nil && !yield(a2a.NewSubmittedTask(execCtx, execCtx.Message), nil) {
			return
		}
		switch text := execCtx.Message.Parts[0].Text(); text {
		case "wait":
			<-ctx.Done()
		case "ask":
			question := a2a.NewMessage(a2a.MessageRoleAgent, a2a.NewTextPart("Which one?"))
			yield(a2a.NewStatusUpdateEvent(execCtx, a2a.TaskStateInputRequired, question), nil)
		default:
			for index, chunkText := range []string{"echo", ": ", text} {
				chunk := a2a.NewArtifactUpdateEvent(execCtx, "a", a2a.NewTextPart(chunkText))
				chunk.Append, chunk.LastChunk = index > 0, index == 2
				if !yield(chunk, nil) {
					return
				}
			}
			yield(a2a.NewStatusUpdateEvent(execCtx, a2a.TaskStateCompleted, nil), nil)
		}
	}
}

func (echoExecutor) Cancel(_ context.Context, execCtx *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		yield(a2a.NewStatusUpdateEvent(execCtx, a2a.TaskStateCanceled, nil), nil)
	}
}

func runServer() {
	url, handler := os.Getenv("PUBLIC_URL"), a2asrv.NewHandler(echoExecutor{})
	grpcListener, grpcServer := must(net.Listen("tcp", "127.0.0.1:0")), grpc.NewServer()
	a2agrpc.NewHandler(handler).RegisterWith(grpcServer)
	go grpcServer.Serve(grpcListener)
	http.Handle("/rpc", a2asrv.NewJSONRPCHandler(handler))
	http.Handle("/rest/", http.StripPrefix("/rest", a2asrv.NewRESTHandler(handler)))
	http.Handle(a2asrv.WellKnownAgentCardPath, a2asrv.NewStaticAgentCardHandler(&a2a.AgentCard{
		Name: "Echo", Description: "Echoes.", Version: "1", Capabilities: a2a.AgentCapabilities{Streaming: true},
		SupportedInterfaces: []*a2a.AgentInterface{
			a2a.NewAgentInterface(url+"/rpc", a2a.TransportProtocolJSONRPC),
			a2a.NewAgentInterface(url+"/rest", a2a.TransportProtocolHTTPJSON),
			a2a.NewAgentInterface(grpcListener.Addr().String(), a2a.TransportProtocolGRPC),
		},
		DefaultInputModes: []string{"text/plain"}, DefaultOutputModes: []string{"text/plain"},
		Skills: []a2a.AgentSkill{{ID: "echo", Name: "Echo", Description: "Echoes.", Tags: []string{"echo"}}},
	}))
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil))
}

func main() {
	map[string]func(){"server": runServer, "client": runClient}[os.Args[1]]()
}
