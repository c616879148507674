package dev.kernelfit.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.tools.jib.api.Credential;
import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.registry.credentials.DockerConfigCredentialRetriever;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Answers a registry with what {@code docker login} or {@code podman login} has stored. */
record RegistryLogin(
    ImageReference image, URI registry, Environment environment, Connections connections)
    implements Http.Login {
  @Override
  public Optional<String> answer(String challenge) throws IOException {
    Optional<Credential> stored = stored();
    Optional<String> basic =
        stored
            .filter(it -> !it.isOAuth2RefreshToken())
            .map(it -> Http.basic(it.getUsername() + ":" + it.getPassword()));
    if (!challenge.toLowerCase(Locale.ROOT).startsWith("bearer ")) {
      return basic;
    }
    String realm = parameter(challenge, "realm");
    URI service = Http.led(registry, Http.address(realm, "the registry's token service"));
    String wish =
        "service="
            + encoded(parameter(challenge, "service"))
            + "&scope="
            + encoded("repository:" + image.getRepository() + ":pull");
    String form =
        stored
            .filter(Credential::isOAuth2RefreshToken)
            .map(
                it ->
                    wish
                        + "&client_id=kernelfit&grant_type=refresh_token&refresh_token="
                        + encoded(it.getPassword()))
            .orElse("");
    URI address =
        form.isEmpty()
            ? Http.address(realm + (realm.contains("?") ? "&" : "?") + wish, "the token's address")
            : service;
    Json answer =
        Json.of(
            new Http(connections, service, basic, again -> Optional.empty())
                .read(address, "application/json", 1, form)
                .text());
    return Stream.of(answer.text("token"), answer.text("access_token"))
        .filter(it -> it.matches("\\p{Graph}+"))
        .findFirst()
        .map(it -> "Bearer " + it);
  }

  private static String parameter(String challenge, String name) {
    Matcher found = Pattern.compile("(?i)\\b" + name + "=\"?([^\",]*)").matcher(challenge);
    return found.find() ? found.group(1) : "";
  }

  private static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  private Optional<Credential> stored() throws Refusal {
    String host = image.getRegistry();
    List<Path> podman = new ArrayList<>();
    environment.get("REGISTRY_AUTH_FILE").ifPresent(it -> podman.add(Path.of(it)));
    environment
        .get("XDG_RUNTIME_DIR")
        .ifPresent(it -> podman.add(Path.of(it, "containers/auth.json")));
    podman.add(environment.configFolder().resolve("containers/auth.json"));
    Optional<Credential> found = Optional.empty();
    for (Path file : podman) {
      // Its keys may have paths, and the longest wins.
      String key = host + "/" + image.getRepository() + "/";
      while (found.isEmpty() && key.contains("/")) {
        key = key.substring(0, key.lastIndexOf('/'));
        found = stored(file, key);
      }
    }
    return found.isPresent()
        ? found
        : stored(environment.dockerFolder().resolve("config.json"), host);
  }

  private static Optional<Credential> stored(Path file, String key) throws Refusal {
    try {
      return Files.exists(file)
          ? DockerConfigCredentialRetriever.create(key, file).retrieve(event -> {})
          : Optional.empty();
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      // The parser's message would quote the file.
      throw new Refusal("the credentials in " + file + " cannot be read");
    }
  }
}
