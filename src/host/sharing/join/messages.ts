const en = {
  chooseName: 'Choose your name',
  chooseNameHint: 'Your teacher will admit you. You then get your own token for the class’s agents.',
  joined: 'Joined',
  nameTakenHint:
    'Tell your teacher if your name is missing, or if someone else has joined with it. Then reload this page.',
  otherDevice: 'Already joined on another device?',
  enterToken: 'Enter the token that the other device shows.',
  continue: 'Continue',
  nameUnavailable: 'Someone has already joined with that name, or it is not in the list. Tell your teacher.',
  tooManyRequests: 'This device has too many requests for that name. Ask your teacher to decline them.',
  unknownToken: 'That token is not valid. Check it against the other device.',
  accessEnded: 'Your teacher declined your request or revoked your token. You can ask again.',
  waiting: 'Waiting for your teacher',
  waitingHint: 'Keep this page open. It continues when you are admitted.',
  confirmationHint: 'Your teacher sees this number beside your name, and may ask you for it.',
  unreachable: 'Your teacher’s computer does not respond. Check your network, or ask whether sharing is still on.',
  withdraw: 'Choose another name',
  notFound: 'This link is not valid',
  notFoundHint:
    'Type the whole link that your teacher shows, or scan its QR code. The link changes each time sharing starts.',
  formatWelcome: (name: string): string => `Welcome, ${name}`,
  formatLimits: (requestsPerMinute: number): string =>
    `Your teacher can see your calls, and other students’ programs cannot. Requests allowed each minute: ${requestsPerMinute}.`,
  token: 'Your token',
  tokenHint:
    'Keep it to yourself, and send it in the header “Authorization: Bearer TOKEN”. To continue on another device, open the join link there and enter this token.',
  address: 'Address',
  copy: 'Copy',
  copied: 'Copied',
  agentStopped: 'This agent is stopped. Ask your teacher to start it.',
  noAgents: 'No agent is shared at the moment. Reload this page when your teacher has shared one.',
  greeting: 'Hello',
  runSnippet: {
    curl: 'Paste it into bash or zsh.',
    python: 'Save as call.py, and run python3 call.py',
    java: 'Save as Call.java, and run java Call.java (Java 25)',
  },
}

const zh: typeof en = {
  chooseName: '选择你的姓名',
  chooseNameHint: '老师批准后，你会得到一个专属令牌，用来调用课堂上的智能体。',
  joined: '已加入',
  nameTakenHint: '如果找不到你的姓名，或者别人用你的姓名加入了，请告诉老师，然后刷新本页。',
  otherDevice: '已经在另一台设备上加入？',
  enterToken: '请输入那台设备上显示的令牌。',
  continue: '继续',
  nameUnavailable: '已有人用该姓名加入，或名单中没有该姓名。请告诉老师。',
  tooManyRequests: '这台设备对该姓名的申请过多。请让老师先拒绝这些申请。',
  unknownToken: '令牌无效。请与另一台设备上显示的令牌核对。',
  accessEnded: '老师拒绝了你的申请，或撤销了你的令牌。你可以重新申请。',
  waiting: '等待老师批准',
  waitingHint: '请保持本页打开，批准后会自动继续。',
  confirmationHint: '老师会在你的姓名旁看到这个数字，可能会向你核对。',
  unreachable: '老师的电脑没有响应。请检查网络，或询问共享是否仍然开启。',
  withdraw: '重新选择姓名',
  notFound: '链接无效',
  notFoundHint: '请输入老师展示的完整链接，或扫描二维码。每次开启共享，链接都会变化。',
  formatWelcome: (name) => `欢迎，${name}`,
  formatLimits: (requestsPerMinute) =>
    `老师可以看到你的调用，其他同学的程序看不到。每分钟最多 ${requestsPerMinute} 个请求。`,
  token: '你的令牌',
  tokenHint:
    '请勿告诉他人。调用时把它放在请求头“Authorization: Bearer 令牌”中。如需换一台设备，请在那台设备上打开加入链接并输入此令牌。',
  address: '地址',
  copy: '复制',
  copied: '已复制',
  agentStopped: '该智能体已停止，请让老师启动它。',
  noAgents: '目前没有共享的智能体。老师共享后请刷新本页。',
  greeting: '你好',
  runSnippet: {
    curl: '粘贴到 bash 或 zsh 中运行。',
    python: '保存为 call.py，然后运行 python3 call.py',
    java: '保存为 Call.java，然后运行 java Call.java（Java 25）',
  },
}

export const joinMessages = { en, zh }
