import { defineText } from '../../i18n/i18n'

export const usePathPickerText = defineText(
  'path-picker',
  {
    chooseDirectory: 'Choose a directory',
    chooseFile: 'Choose a file',
    path: 'Path',
    pathHint: 'Type or paste a path, or pick from the list.',
    up: 'Up one directory',
    noSubdirectories: 'No directories inside this one.',
    noFiles: 'No directories or {{extensions}} files inside this one.',
    choose: 'Choose this directory',
    cancel: 'Cancel',
    browse: 'Browse…',
  },
  {
    chooseDirectory: '选择目录',
    chooseFile: '选择文件',
    path: '路径',
    pathHint: '输入或粘贴路径，也可以从列表中选择。',
    up: '上一级目录',
    noSubdirectories: '此目录中没有子目录。',
    noFiles: '此目录中没有子目录或 {{extensions}} 文件。',
    choose: '选择此目录',
    cancel: '取消',
    browse: '浏览…',
  },
)
