package peer;

import io.a2a.A2A;
import io.a2a.client.*;
import io.a2a.client.config.ClientConfig;
import io.a2a.client.transport.jsonrpc.*;
import io.a2a.util.Utils;
import java.net.URI;
import java.net.http.*;
import java.util.*;
import java.util.concurrent.CompletableFuture;

/** The outbound calls of an agent in a watched system. */
class Delegation {
  /** Sends {@code text} to the model at MODEL_URL, and then to each agent in DELEGATES, a list of NAME=URL. */
  static void sendCalls(String text) {
    try {
      callModel(text);
      for (var entry : System.getenv("DELEGATES").split(" ")) if (!entry.isEmpty()) callAgent(entry.split("=")[1], text);
    } catch (Exception error) {
      throw new IllegalStateException(error);
    }
  }

  static void callModel(String text) throws Exception {
    var body = Map.of("model", "fake-model", "messages", List.of(Map.of("role", "user", "content", text)));
    var request = HttpRequest.newBuilder(URI.create(System.getenv("MODEL_URL") + "/v1/chat/completions"))
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(Utils.OBJECT_MAPPER.writeValueAsString(body))).build();
    try (var client = HttpClient.newHttpClient()) {
      client.send(request, HttpResponse.BodyHandlers.discarding());
    }
  }

  static void callAgent(String url, String text) throws Exception {
    var response = new CompletableFuture<ClientEvent>();
    Client.builder(A2A.getAgentCard(url))
        .clientConfig(new ClientConfig.Builder().setStreaming(false).build())
        .withTransport(JSONRPCTransport.class, new JSONRPCTransportConfig())
        .addConsumer((event, _) -> response.complete(event))
        .build()
        .sendMessage(A2A.toUserMessage(text));
    response.join();
  }
}
