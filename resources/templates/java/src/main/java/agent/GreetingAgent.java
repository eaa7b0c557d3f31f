package agent;

import io.a2a.server.PublicAgentCard;
import io.a2a.server.agentexecution.AgentExecutor;
import io.a2a.server.agentexecution.RequestContext;
import io.a2a.server.events.EventQueue;
import io.a2a.server.tasks.TaskUpdater;
import io.a2a.spec.AgentCapabilities;
import io.a2a.spec.AgentCard;
import io.a2a.spec.AgentSkill;
import io.a2a.spec.TextPart;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** The SDK's Quarkus server finds the card and the executor by injection, so there is no main method. */
@ApplicationScoped
public class GreetingAgent implements AgentExecutor {
  private static final Set<String> TEXTS_WITHOUT_NAME = Set.of("", "hello", "hi", "你好");

  @Produces
  @PublicAgentCard
  AgentCard createCard(@ConfigProperty(name = "agent.url") String agentUrl) {
    var skill = new AgentSkill.Builder()
        .id("greet")
        .name("Greet")
        .description("Greets a name.")
        .tags(List.of("greeting"))
        .examples(List.of("Ada"))
        .build();
    return new AgentCard.Builder()
        .name("my-agent")
        .description("Greets you by name.")
        .version("0.1.0")
        .url(agentUrl)
        .protocolVersion("0.3.0")
        // In a stream, this SDK release sometimes sends the final status before the artifact.
        .capabilities(new AgentCapabilities.Builder().streaming(false).build())
        .defaultInputModes(List.of("text/plain"))
        .defaultOutputModes(List.of("text/plain"))
        .skills(List.of(skill))
        .build();
  }

  /** Handles one message. For the reply to a question, {@code context.getTask()} is the waiting task. */
  @Override
  public void execute(RequestContext context, EventQueue eventQueue) {
    var updater = new TaskUpdater(context, eventQueue);
    if (context.getTask() == null) {
      updater.submit();
    }
    updater.startWork();

    var name = context.getUserInput("\n").strip();
    if (TEXTS_WITHOUT_NAME.contains(name.toLowerCase(Locale.ROOT))) {
      updater.requiresInput(updater.newAgentMessage(List.of(new TextPart("What is your name?")), null), true);
      return;
    }

    updater.addArtifact(List.of(new TextPart("Hello, " + name + "!")), "greeting", null, null, false, true);
    updater.complete();
  }

  @Override
  public void cancel(RequestContext context, EventQueue eventQueue) {
    new TaskUpdater(context, eventQueue).cancel();
  }
}
