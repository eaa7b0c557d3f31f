package peer;

import io.a2a.server.PublicAgentCard;
import io.a2a.server.agentexecution.*;
import io.a2a.server.events.EventQueue;
import io.a2a.server.tasks.TaskUpdater;
import io.a2a.spec.*;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import java.util.List;
import java.util.concurrent.Semaphore;

@ApplicationScoped
public class EchoServer implements AgentExecutor {
  final Semaphore cancelSignal = new Semaphore(0);

  @Produces @PublicAgentCard
  AgentCard createAgentCard() {
    var name = System.getenv().getOrDefault("AGENT_NAME", "Echo");
    var skill = new AgentSkill.Builder().id("echo").name("Echo").description("Echoes.").tags(List.of("echo")).build();
    return new AgentCard.Builder().name(name).description("Echoes.").version("1").url(System.getenv("PUBLIC_URL"))
        .capabilities(new AgentCapabilities.Builder().streaming(true).build()).skills(List.of(skill))
        .defaultInputModes(List.of("text/plain")).defaultOutputModes(List.of("text/plain")).protocolVersion("0.3.0").build();
  }

  @Override
  public void execute(RequestContext context, EventQueue queue) {
    var updater = new TaskUpdater(context, queue);
    var text = ((TextPart) context.getMessage().getParts().getFirst()).getText();
    if (context.getTask() == null) updater.submit();
    delayNextEvent();
    updater.startWork();
    delayNextEvent();
    if (System.getenv("DELEGATES") != null) Delegation.sendCalls(text);
    if (text.equals("ask")) updater.requiresInput(updater.newAgentMessage(List.of(new TextPart("Which one?")), null), true);
    else if (text.equals("wait")) cancelSignal.acquireUninterruptibly();
    else {
      var chunks = List.of("echo", ": ", text);
      for (int index = 0; index < 3; index++) {
        updater.addArtifact(List.of(new TextPart(chunks.get(index))), "a", null, null, index > 0, index == 2);
        delayNextEvent();
      }
      updater.complete();
    }
  }

  /** Sleeps for 50 ms, because the SDK's server can reorder events that are enqueued without a delay. */
  static void delayNextEvent() {
    java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
  }

  @Override
  public void cancel(RequestContext context, EventQueue queue) {
    new TaskUpdater(context, queue).cancel();
    cancelSignal.release();
  }
}
