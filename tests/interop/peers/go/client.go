package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	a2agrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func runClient() {
	ctx := context.Background()
	encoder := json.NewEncoder(os.Stdout)
	taskID := a2a.TaskID(os.Getenv("TASK_ID"))
	card := must(agentcard.DefaultResolver.Resolve(ctx, os.Getenv("AGENT_URL")))
	config := a2aclient.Config{PreferredTransports: []a2a.TransportProtocol{a2a.TransportProtocol(os.Getenv("BINDING"))}}
	withGRPC := a2agrpc.WithGRPCTransport(grpc.WithTransportCredentials(insecure.NewCredentials()))
	client := must(a2aclient.NewFromCard(ctx, card, a2aclient.WithConfig(config), withGRPC))
	request := &a2a.SendMessageRequest{Message: a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart(os.Getenv("TEXT")))}
	request.Message.TaskID = taskID
	switch os.Getenv("ACTION") {
	case "send":
		encoder.Encode(must(client.SendMessage(ctx, request)))
	case "cancel":
		encoder.Encode(must(client.CancelTask(ctx, &a2a.CancelTaskRequest{ID: taskID})))
	case "stream":
		for event, err := range client.SendStreamingMessage(ctx, request) {
			encoder.Encode(a2a.StreamResponse{Event: must(event, err)})
		}
	}
}
