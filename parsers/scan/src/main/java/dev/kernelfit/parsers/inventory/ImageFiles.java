package dev.kernelfit.parsers.inventory;

import com.google.common.base.Splitter;
import dev.kernelfit.core.CommandStep;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.paths.MemberPaths;
import dev.kernelfit.parsers.command.Follower;
import dev.kernelfit.parsers.command.Follower.Found;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.image.LoaderConfig;
import dev.kernelfit.parsers.files.image.MergedTree;
import dev.kernelfit.parsers.metadata.Metadata;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files that are left of an image's layers. */
final class ImageFiles implements Follower.Root {
  /** A file of the layer that lies here. */
  record LayerFile(Location layer, Listing.Item item, boolean isExecutable) {
    String path() {
      return item.entry().path();
    }
  }

  final MergedTree<LayerFile> tree = new MergedTree<>();
  private final List<Listing> layers = new ArrayList<>();
  private final Map<String, MergedTree<Boolean>> byFileName = new HashMap<>();

  // Why a command fails is worth a slow search only for the one that the image starts.
  private boolean isThorough = true;

  void add(Location layer, Listing listing) throws InterruptedIOException {
    layers.add(listing);
    tree.startLayer();
    listing.replay(
        (entry, item, isExecutable) ->
            tree.add(entry, item == null ? null : new LayerFile(layer, item, isExecutable)));
  }

  /** Adds what the loader and the image's command make of these files. */
  ContainerImage.Builder describe(ContainerImage config, boolean isComplete) {
    List<String> musl =
        tree.nodes().subMap("etc/ld-musl-", "etc/ld-musl.").keySet().stream()
            .flatMap(it -> lines(it, Metadata.LOADER_CONFIG).stream())
            .flatMap(Splitter.on(':')::splitToStream)
            .toList();
    boolean isFollowed = isComplete && config.os().equals(Optional.of(HostOs.LINUX));
    return config.toBuilder()
        .loaderFolders(LoaderConfig.folders(tree, it -> it.item().lines(Metadata.LOADER_CONFIG)))
        .loaderCache(lines("etc/ld.so.cache", Metadata.LOADER_CACHE))
        .muslFolders(musl)
        .steps(isFollowed ? Follower.steps(config, this) : List.of())
        .wrappers(isFollowed ? wrappers(config) : Map.of());
  }

  private Map<String, CommandStep> wrappers(ContainerImage config) {
    isThorough = false;
    Map<String, CommandStep> wrappers = new LinkedHashMap<>();
    tree.nodes()
        .forEach(
            (path, node) -> {
              LayerFile file = node.value();
              if (file != null
                  && file.item().lines(Metadata.SCRIPT).stream().anyMatch(Follower::isForShell)) {
                List<CommandStep> steps =
                    Follower.steps(config.toBuilder().command(List.of("/" + path)).build(), this);
                CommandStep last = steps.get(steps.size() - 1);
                if (last.kind() == CommandStep.Kind.RUNS) {
                  wrappers.put("/" + path, last);
                }
              }
            });
    return wrappers;
  }

  private List<String> lines(String path, Metadata kind) {
    return at(tree, path).map(it -> it.item().lines(kind)).orElse(List.of());
  }

  private static <T> Optional<T> at(MergedTree<T> tree, String path) {
    return tree.resolve(path).map(it -> tree.nodes().get(it)).map(MergedTree.Node::value);
  }

  @Override
  public Optional<Found> known(String path) {
    return at(tree, path)
        .map(
            file ->
                new Found(
                    file.isExecutable(),
                    file.item().inventory().binaries().stream()
                        .anyMatch(it -> it.location().equals(file.layer().member(file.path()))),
                    file.item().lines(Metadata.SCRIPT).stream().findFirst()));
  }

  @Override
  public Optional<Found> any(String path) {
    if (!isThorough) {
      return Optional.empty();
    }
    return at(byFileName.computeIfAbsent(MemberPaths.fileName(real(path)), this::filesNamed), path)
        .map(isExecutable -> new Found(isExecutable, false, Optional.empty()));
  }

  /** All the files of an image would not fit the heap, so the layers are merged again. */
  private MergedTree<Boolean> filesNamed(String name) {
    MergedTree<Boolean> named = new MergedTree<>();
    try {
      for (Listing layer : layers) {
        named.startLayer();
        layer.replay(
            (entry, item, isExecutable) -> {
              boolean isWanted = MemberPaths.fileName(entry.path()).equals(name);
              // What a hard link leads to has another name, so it is taken to be executable.
              boolean isHardLink = isWanted && entry instanceof Entry.HardLink;
              named.add(
                  isHardLink ? new Entry.Other(entry.path()) : entry,
                  isWanted ? isExecutable || isHardLink : null);
            });
      }
    } catch (InterruptedIOException e) {
      throw new UncheckedIOException(e);
    }
    return named;
  }

  @Override
  public boolean hasFolder(String path) {
    return !tree.below(real(path).substring(1).replaceFirst(".$", "$0/")).isEmpty();
  }

  @Override
  public String real(String path) {
    return "/" + tree.resolve(path).orElse(path);
  }
}
