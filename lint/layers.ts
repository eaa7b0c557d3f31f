// The layers that docs/architecture.md shows, and the rule that enforces them.
import { defineRule } from '@oxlint/plugins'
import { getProjectPath, resolveSpecifier, visitImports } from './imports.ts'

/** The top-level directories of src that each may import, and the packages that it must not. */
const areas: Record<string, { imports: string[]; forbiddenPackages: RegExp }> = {
  core: { imports: [], forbiddenPackages: /^(node:|electron$|react(-dom)?($|\/))/ },
  agents: { imports: ['core'], forbiddenPackages: /^electron$/ },
  host: { imports: ['core', 'agents'], forbiddenPackages: /^electron$/ },
  cli: { imports: ['core', 'agents', 'host'], forbiddenPackages: /^electron$/ },
  main: { imports: ['core', 'host'], forbiddenPackages: /^react(-dom)?($|\/)/ },
  renderer: { imports: ['core'], forbiddenPackages: /^(node:|electron$)/ },
}

/** The layers of an area, lowest first. A file may import from its own row and from earlier rows. */
const layers: Record<string, string[][]> = {
  core: [
    ['common'],
    ['protocol'],
    ['trace'],
    ['client'],
    ['flow'],
    ['testing'],
    ['export', 'lessons', 'explain', 'comparison', 'grading'],
    ['host-api'],
  ],
  host: [
    ['system'],
    ['storage'],
    ['traces'],
    ['relay'],
    ['agent-registry', 'local-models', 'tap', 'mock', 'sharing'],
    ['host'],
    ['testing'],
    ['lessons'],
    ['grading'],
    ['api'],
  ],
  cli: [
    ['actions'],
    ['terminal'],
    ['mcp'],
    ['commands', 'desktop-launcher'],
    ['program', 'bundle-loader'],
    ['index', 'run-program', 'start'],
  ],
  renderer: [['i18n'], ['components'], ['host-client'], ['state'], ['widgets'], ['features'], ['app'], ['main']],
}

interface Module {
  area: string
  /** A directory of the area, or a file in its root without the extension. */
  layer: string
  feature?: string
}

function parseModulePath(path: string): Module | undefined {
  const [root, area = '', layer = '', feature] = path.replace(/\.tsx?$/, '').split('/')
  if (root !== 'src') return undefined
  return { area, layer, feature: layer === 'features' ? feature : undefined }
}

function getLayerIndex({ area, layer }: Module): number | undefined {
  return layers[area]?.findIndex((row) => row.includes(layer))
}

function findViolation(importer: Module, imported: Module): string | undefined {
  if (importer.area !== imported.area) {
    if (areas[importer.area]?.imports.includes(imported.area)) return undefined
    return `src/${importer.area} must not import src/${imported.area}.`
  }
  if ((getLayerIndex(imported) ?? 0) > (getLayerIndex(importer) ?? 0))
    return `The layer "${importer.layer}" must not import the higher layer "${imported.layer}".`
  if (importer.feature && imported.feature && importer.feature !== imported.feature)
    return `The feature "${importer.feature}" must not import the feature "${imported.feature}".`
  return undefined
}

function checkImport(importer: Module, importerPath: string, specifier: string): string | undefined {
  const importedPath = resolveSpecifier(importerPath, specifier)
  if (!importedPath) {
    const isForbidden = areas[importer.area]?.forbiddenPackages.test(specifier)
    return isForbidden ? `src/${importer.area} must not import ${specifier}.` : undefined
  }
  const imported = parseModulePath(importedPath)
  if (imported) return findViolation(importer, imported)
  return importedPath === 'package.json' ? undefined : `Source code must not import ${importedPath}.`
}

export const layersRule = defineRule({
  create(context) {
    const path = getProjectPath(context)
    const importer = parseModulePath(path)
    if (!importer) return {}
    if (!areas[importer.area] || getLayerIndex(importer) === -1)
      return { Program: (node) => context.report({ node, message: 'Add this directory to lint/layers.ts.' }) }
    return visitImports((specifier, node) => {
      const message = checkImport(importer, path, specifier)
      if (message) context.report({ node, message })
    })
  },
})
