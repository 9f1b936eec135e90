// needs: qt6/QtCore/QObject
#include <QtCore/QCoreApplication>
#include <QtCore/QProcess>
#include <QtCore/QThread>
#include <QtCore/QThreadPool>
#include <QtCore/QTimer>
#include <QtNetwork/QTcpSocket>

class Worker : public QObject {
 public:
  void crunch() { QThread::sleep(1); }
};

class Server : public QObject {
  Q_OBJECT

 public:
  Server() {
    connect(&socket_, &QTcpSocket::readyRead, this, &Server::onData);
    connect(&socket_, SIGNAL(disconnected()), this, SLOT(onClosed()));
    worker_.moveToThread(&thread_);
    connect(&socket_, &QTcpSocket::connected, &worker_, &Worker::crunch);
    connect(qApp, &QCoreApplication::aboutToQuit, [this] { thread_.wait(); });
    QTimer::singleShot(0, [] {
      QProcess::execute("backup");  // expect: sync-call
    });
    socket_.waitForConnected();
  }

 protected:
  void timerEvent(QTimerEvent*) override {
    QThread::msleep(50);  // expect: sync-call
    QThreadPool::globalInstance()->start([] { QThread::sleep(1); });
  }

 private slots:
  void onClosed() {
    thread_.wait();  // expect: sync-call
  }

 private:
  void onData() {
    socket_.waitForBytesWritten();  // expect: sync-call
  }

  QTcpSocket socket_;
  QThread thread_;
  Worker worker_;
};

int main(int argc, char** argv) {
  QCoreApplication application(argc, argv);
  Server server;
  return application.exec();
}
